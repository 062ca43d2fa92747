package org.qferry.scheduler.dispatch;

import java.time.Duration;
import java.util.Optional;
import org.qferry.model.job.Allocation;

/** A job that is to start now. What it gets has already been taken from the ledger. */
public record Start(QueueEntry queueEntry, Allocation allocation, Optional<Duration> timeLimit) {}
