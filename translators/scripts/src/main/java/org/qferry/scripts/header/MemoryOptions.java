package org.qferry.scripts.header;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.scripts.common.TranslateCode;

/** Memory, which Slurm counts for each node or each CPU, and never for the whole job. */
final class MemoryOptions {
  private static final Pattern BARE_RESERVATION =
      Pattern.compile("mem\\s*=\\s*[0-9.]++(?![KMGTPkmgtp])");
  private static final Memory IMPLAUSIBLY_LITTLE = Memory.ofMegabytes(100);

  /** One reading of how much the job needs. */
  private record Need(Memory amount, boolean perCpu, Memory inAll, Origin origin) {}

  private final SbatchDraft header;
  private final SizeOptions size;

  MemoryOptions(SbatchDraft header, SizeOptions size) {
    this.header = header;
    this.size = size;
  }

  void write() {
    List<Need> needs = new ArrayList<>();
    Optional<Sourced<MemoryRequest>> asked = header.take(Resources.MEMORY);
    if (asked.isPresent() && asked.get().value() instanceof MemoryRequest.PerGpu each) {
      header.add("--mem-per-gpu", each.amount().megabytes() + "M", asked.get().origin());
    } else {
      inChunks().or(() -> asked.map(this::reserved)).ifPresent(needs::add);
    }
    header
        .take(Resources.MEMORY_PER_PROCESS)
        .ifPresent(each -> needs.add(perCpu(each.value(), each.origin())));
    Optional<Need> need = needs.stream().max(Comparator.comparing(Need::inAll));
    need.ifPresent(this::checkResidentLimit);
    need.or(this::fromLimits)
        .ifPresent(
            found ->
                header.add(
                    found.perCpu ? "--mem-per-cpu" : "--mem",
                    SlurmValues.printSize(found.amount),
                    found.origin));
    stateUnits();
  }

  private Need reserved(Sourced<MemoryRequest> request) {
    Memory amount = request.value().size().orElse(Memory.ZERO);
    if (request.value() instanceof MemoryRequest.PerJob) {
      return perJob(amount, request.origin());
    }
    return request.value() instanceof MemoryRequest.PerCpu
        ? perCpu(amount, request.origin())
        : perNode(amount, request.origin());
  }

  private Optional<Need> inChunks() {
    List<Sourced<Memory>> amounts =
        size.chunks().stream().flatMap(chunk -> chunk.sourced(Chunk.MEMORY).stream()).toList();
    Optional<Sourced<Memory>> most = amounts.stream().max(Comparator.comparing(Sourced::value));
    if (most.isEmpty()) {
      return Optional.empty();
    }
    Memory amount = most.get().value();
    Origin origin = most.get().origin();
    if (amounts.size() < size.chunks().size()
        || amounts.stream().anyMatch(each -> amount.exceeds(each.value()))) {
      header.approximated(
          origin,
          "the nodes of a Slurm job are alike, so each gets the most that any asks for, " + amount);
    }
    return Optional.of(
        size.hosts().isPresent()
            ? perNode(amount, origin)
            : perJob(amount.times(size.chunks().get(0).fewestNodes()), origin));
  }

  /**
   * A job with only a limit would get the partition's default, which may be far less. A queue's
   * limit says nothing of what a job needs.
   */
  private Optional<Need> fromLimits() {
    Optional<Sourced<Memory>> resident = header.take(Limits.RESIDENT_SIZE);
    if (resident.isPresent() && header.isOwn(Limits.RESIDENT_SIZE)) {
      Memory amount = resident.get().value();
      Origin origin = resident.get().origin();
      header.approximated(
          origin,
          "a limit of " + amount + " on each process becomes a reservation, which Slurm enforces");
      return Optional.of(
          size.hosts().equals(OptionalLong.of(1))
              ? perNode(amount, origin)
              : perCpu(amount, origin));
    }
    if (!header.isOwn(Limits.VIRTUAL_MEMORY) && !header.isOwn(Limits.VIRTUAL_MEMORY_PER_PROCESS)) {
      return Optional.empty();
    }
    Optional<Need> virtual =
        header.isOwn(Limits.VIRTUAL_MEMORY)
            ? header.take(Limits.VIRTUAL_MEMORY).map(limit -> perJob(limit.value(), limit.origin()))
            : header
                .take(Limits.VIRTUAL_MEMORY_PER_PROCESS)
                .map(limit -> perCpu(limit.value(), limit.origin()));
    virtual.ifPresent(
        need ->
            header.approximated(
                need.origin,
                "Slurm counts real memory, so this much virtual memory is reserved as real"));
    return virtual;
  }

  private void checkResidentLimit(Need need) {
    header
        .take(Limits.RESIDENT_SIZE)
        .filter(limit -> header.isOwn(Limits.RESIDENT_SIZE) && limit.value().exceeds(need.inAll))
        .ifPresent(
            limit ->
                header.approximated(
                    limit.origin(),
                    "Slurm limits a job to what it reserves, "
                        + need.inAll
                        + ", and not to "
                        + limit.value()));
  }

  private void stateUnits() {
    if (!Profiles.of(header.request).has(Trait.SITE_SETS_SIZE_UNIT)
        || header.choices.knowsLsfUnit()) {
      return;
    }
    if (BARE_RESERVATION.matcher(header.request.attribute("-R").orElse("")).find()) {
      header
          .request
          .sourced(Resources.MEMORY)
          .ifPresent(
              asked -> stateUnit("mem=", "MB", asked.value().size().orElseThrow(), asked.origin()));
    }
    if (header.written("-M").matches("[0-9.]+")) {
      header
          .request
          .sourced(Limits.RESIDENT_SIZE)
          .ifPresent(limit -> stateUnit("-M", "KB", limit.value(), limit.origin()));
    }
  }

  private void stateUnit(String what, String unit, Memory amount, Origin place) {
    String doubt =
        IMPLAUSIBLY_LITTLE.exceeds(amount)
            ? "; that is only " + amount + ", so the site probably used a larger one"
            : "";
    header.report(
        TranslateCode.ASSUMED
            .warning(
                place,
                what + " has no unit, and is taken to be in " + unit + ", as in Openlava" + doubt)
            .withRemedy(
                "Give the site's LSF_UNIT_FOR_LIMITS with --lsf-unit, or its configuration with --site."));
  }

  private Need perJob(Memory amount, Origin origin) {
    OptionalLong hosts = size.isUneven() ? OptionalLong.empty() : size.hosts();
    return new Need(share(amount, hosts.orElse(size.cpus())), hosts.isEmpty(), amount, origin);
  }

  /**
   * Slurm counts whole megabytes. A share is rounded up, unless that alone would take the job past
   * a node's size or a limit.
   */
  private Memory share(Memory amount, long parts) {
    Memory share = amount.dividedBy(parts);
    Memory roundedUp = Memory.ofMegabytes(share.megabytes()).times(parts);
    boolean passesALimit =
        share.megabytes() > 1
            && roundedUp.megabytes() > amount.megabytes()
            && header.choices.site().stream()
                .flatMap(MemoryOptions::limits)
                .anyMatch(limit -> roundedUp.exceeds(limit) && !amount.exceeds(limit));
    return passesALimit ? Memory.ofMegabytes(share.megabytes() - 1) : share;
  }

  /** The amounts above which a job is treated otherwise. */
  private static Stream<Memory> limits(Site site) {
    Function<Stream<Settings<Bounds>>, Stream<Memory>> memory =
        all -> all.flatMap(bounds -> bounds.get(Bounds.MEMORY).stream());
    return Stream.of(
            site.nodes().stream().flatMap(node -> node.get(Node.MEMORY).stream()),
            memory.apply(
                Stream.concat(
                    site.get(Placing.MAXIMUM).stream(),
                    site.queues().stream().map(Queue::maximum))),
            memory
                .apply(site.queues().stream().map(Queue::minimum))
                .filter(least -> least.exceeds(Memory.ZERO))
                .map(least -> least.minus(new Memory(1))))
        .flatMap(some -> some);
  }

  private Need perNode(Memory amount, Origin origin) {
    return new Need(amount, false, amount.times(size.hosts().orElse(1)), origin);
  }

  private Need perCpu(Memory amount, Origin origin) {
    return new Need(amount, true, amount.times(size.cpus()), origin);
  }
}
