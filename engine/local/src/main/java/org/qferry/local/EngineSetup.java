package org.qferry.local;

import java.time.Clock;
import java.util.List;
import org.qferry.cluster.SiteSource;
import org.qferry.local.launch.LaunchSetup;
import org.qferry.model.cluster.JobObserver;

/**
 * What the built-in engine is given by the server that runs it.
 *
 * @param shared whether other accounts than the server's own will call
 */
public record EngineSetup(
    SiteSource site,
    LaunchSetup launch,
    boolean shared,
    List<JobObserver> observers,
    Clock clock) {}
