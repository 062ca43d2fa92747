package org.qferry.engine.dispatch;

import java.time.Duration;
import java.util.Optional;
import org.qferry.model.job.Allocation;

/** A job that is to start now. What it gets has already been taken from the ledger. */
public record Start(Ticket ticket, Allocation allocation, Optional<Duration> timeLimit) {}
