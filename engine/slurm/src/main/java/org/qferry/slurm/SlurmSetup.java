package org.qferry.slurm;

import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.qferry.cluster.Caller;
import org.qferry.cluster.SiteSource;
import org.qferry.slurm.status.UserCache;
import org.qferry.slurm.submit.JobHome;

/**
 * What the Slurm Cluster is given by the server that runs it.
 *
 * @param site the old site's files; absent to take queues and nodes from Slurm
 * @param serversPath where Slurm's commands are looked for after the caller's PATH
 * @param shared whether other accounts than the server's own will call
 * @param server what runs Slurm's commands with a shared server's own rights, for the operators
 * @param root the folder that Slurm's paths start from, which only a test moves
 * @param reusesAnswers whether commands that only show jobs, or wait for them, may share an answer
 */
public record SlurmSetup(
    Optional<SiteSource> site,
    JobHome home,
    String serversPath,
    UserCache.Accounts accounts,
    boolean shared,
    Optional<Caller> server,
    Path root,
    Clock clock,
    boolean reusesAnswers) {}
