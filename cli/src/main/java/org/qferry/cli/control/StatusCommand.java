package org.qferry.cli.control;

import java.io.PrintStream;
import java.util.List;
import org.qferry.cli.server.Server;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show the server's state. Exits 3 if there is no server.")
final class StatusCommand implements InServer {
  @Override
  public int run(Invocation call, Server server) {
    Cluster cluster = server.cluster(call);
    Site site = cluster.site();
    List<Job> jobs = cluster.jobs();
    PrintStream out = call.out();
    out.println("pid: " + ProcessHandle.current().pid());
    out.println("home: " + server.home().directory());
    out.println("mode: " + (server.choices().shared() ? "shared" : "personal"));
    out.println("backend: " + server.choices().backend());
    out.println("site: " + server.choices().siteName());
    out.println("nodes: " + site.nodes().size());
    out.println("cpus: " + site.nodes().stream().mapToLong(Node::cpus).sum());
    out.printf(
        "jobs: %d running, %d waiting, %d finished%n",
        jobs.stream().filter(Job::isRunning).count(),
        jobs.stream().filter(Job::isWaiting).count(),
        jobs.stream().filter(Job::isFinished).count());
    return 0;
  }
}
