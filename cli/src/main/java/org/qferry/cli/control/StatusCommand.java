package org.qferry.cli.control;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.server.Home;
import org.qferry.server.Server;
import org.qferry.server.SiteLoader;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show the server's state. Exits 3 if there is no server.")
final class StatusCommand implements InServer {
  @Override
  public int run(Invocation call, Server server) {
    PrintStream out = call.out();
    Optional<Path> files = server.choices().site();
    boolean onSlurm = server.backend() == Home.BackendName.SLURM;
    out.println("pid: " + ProcessHandle.current().pid());
    out.println("home: " + server.home().directory());
    out.println("mode: " + (server.choices().shared() ? "shared" : "personal"));
    out.println("backend: " + server.backend());
    out.println(
        "site: " + (files.isEmpty() && onSlurm ? "as Slurm has it" : new SiteLoader(files).name()));
    if (onSlurm && server.home().hasJobStore()) {
      call.err()
          .println(
              "qferry: note: the built-in engine's jobs are kept, but are neither shown nor started until qferry start --backend builtin");
    }
    Cluster cluster = server.cluster(call);
    call.whyNoJobs().ifPresent(why -> call.err().println("qferry: warning: " + why));
    cluster.notInForce().forEach(notice -> call.err().println("qferry: warning: " + notice));
    Site site = cluster.site();
    List<Job> jobs = cluster.jobs();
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
