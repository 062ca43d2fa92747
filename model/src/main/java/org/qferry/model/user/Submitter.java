package org.qferry.model.user;

import org.qferry.model.Bytes;
import org.qferry.model.quantity.Umask;

/** Who sent a job, and from where. */
public record Submitter(Account account, String host, Bytes directory, Umask umask) {}
