package org.qferry.shims.torque.submit;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Payload;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.value.Export;
import org.qferry.shims.call.Invocation;

/** What qsub tells a job of where it came from. */
public final class TorqueOrigin {
  private static final List<String> PASSED_ON =
      List.of("HOME", "LOGNAME", "PATH", "MAIL", "SHELL", "LANG", "TZ");

  private TorqueOrigin() {}

  public static Payload addedTo(Payload payload, Invocation call) {
    return new Payload(payload.script(), addedTo(payload.environment(), call), payload.followed());
  }

  public static Environment addedTo(Environment exported, Invocation call) {
    return exported.overlaidWith(variables(call));
  }

  /** With the list that {@code qstat -f} shows. What {@code -V} passes is left out of it. */
  public static JobRequest described(JobRequest request, Invocation call, Cluster cluster) {
    Export named =
        new Export(false, request.get(Launch.EXPORT).orElse(Export.NONE).named(), List.of());
    String directory = call.submitter().directory().text();
    Environment shown =
        variables(call)
            .overlaidWith(named.from(call.environment()))
            .with(
                "PBS_O_WORKDIR",
                request
                    .get(Launch.WORK_DIRECTORY)
                    .map(path -> path.toString().replace("{submit}", directory))
                    .orElse(directory))
            .with("PBS_O_HOST", call.submitter().host())
            .with("PBS_O_SERVER", cluster.serverName());
    return request.withAttribute(
        "Variable_List", shown.entries().stream().map(Bytes::text).collect(joining(",")));
  }

  private static Environment variables(Invocation call) {
    return Environment.of(
        PASSED_ON.stream()
            .flatMap(
                name ->
                    call
                        .environment()
                        .bytes(name)
                        .map(Bytes.of("PBS_O_" + name + "=")::plus)
                        .stream())
            .toList());
  }
}
