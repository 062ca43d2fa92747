package org.qferry.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.qferry.local.launch.Runner;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.quantity.Signal;
import org.qferry.model.site.Site;

/**
 * The processes of a simulation, which outlive any server. A {@link Hands} is one server's way to
 * them, and what it has yet to do is lost with that server.
 */
final class SimulatedMachine {
  /** One start of one job. */
  static final class Started {
    final Job job;
    boolean toldToStop;
    Optional<Ending> ending = Optional.empty();

    Started(Job job) {
      this.job = job;
    }
  }

  record Start(JobId id, int count) {
    static Start of(Job job) {
      return new Start(job.id(), job.starts());
    }
  }

  final Map<Start, Started> spools = new LinkedHashMap<>();

  /** Every script that has ever been run, in order. */
  final List<Started> runs = new ArrayList<>();

  List<Started> living() {
    return spools.values().stream().filter(started -> started.ending.isEmpty()).toList();
  }

  final class Hands implements Runner {
    private final Deque<Runnable> toDo = new ArrayDeque<>();
    private final Map<Start, Consumer<Ending>> watched = new LinkedHashMap<>();

    /** Does the next thing that was asked, or else reports an end. False if there was neither. */
    boolean step() {
      if (!toDo.isEmpty()) {
        toDo.remove().run();
        return true;
      }
      Optional<Start> ended =
          watched.keySet().stream()
              .filter(start -> spools.get(start).ending.isPresent())
              .findFirst();
      ended.ifPresent(
          start -> watched.remove(start).accept(spools.get(start).ending.orElseThrow()));
      return ended.isPresent();
    }

    @Override
    public void start(Job job, Site site, Consumer<Ending> onEnd) {
      toDo.add(
          () -> {
            Started started = spools.computeIfAbsent(Start.of(job), unused -> run(job));
            started.toldToStop |=
                ((JobState.Running) job.state()).phase() == JobState.Phase.CANCELLING;
            watched.put(Start.of(job), onEnd);
          });
    }

    private Started run(Job job) {
      runs.add(new Started(job));
      return runs.get(runs.size() - 1);
    }

    @Override
    public void takeUp(Job job, Site site, Consumer<Ending> onEnd) {
      start(job, site, onEnd);
    }

    @Override
    public void stop(Job job) {
      toDo.add(
          () ->
              Optional.ofNullable(spools.get(Start.of(job)))
                  .ifPresent(started -> started.toldToStop = true));
    }

    @Override
    public void send(Job job, Signal signal, boolean scriptOnly) {}

    @Override
    public void retime(Job job) {}

    @Override
    public void clearAwayPastRun(Job job) {
      toDo.add(
          () -> remove(new Start(job.id(), job.isRunning() ? job.starts() - 1 : job.starts())));
    }

    @Override
    public void clearAwayAllBut(List<Job> running) {
      Set<Start> wanted = running.stream().map(Start::of).collect(Collectors.toSet());
      toDo.add(
          () ->
              List.copyOf(spools.keySet()).stream()
                  .filter(start -> !wanted.contains(start))
                  .forEach(this::remove));
    }

    private void remove(Start start) {
      Started gone = spools.remove(start);
      assertThat(gone == null || gone.ending.isPresent())
          .as("%s had ended when it was cleared away", start)
          .isTrue();
    }
  }
}
