package org.qferry.dialects.torque.script;

import static org.qferry.dialects.script.options.OptionTable.READ_ELSEWHERE;
import static org.qferry.dialects.script.options.OptionTable.sets;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.Paths;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.constraint.Constraints;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.WarningSignal;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Span;

/** The resources of {@code -l}. Each is handled as an option of its own, named after it. */
final class ResourceList {
  /** Torque and Moab know these, or PBS Pro does. */
  private static final Set<String> NOT_ACTED_ON =
      Set.of(
          ("accelerator accelerator_model cpuclock cpupercent ddisk deadline depend dmem energy_used flags"
                  + " gattr geometry gmetric image jgroup jobflags latency loglevel max_walltime maxmem"
                  + " mppnodes mpparch mpphost mpplabels mppt minpreempttime minprocspeed neednodes nodeallocpolicy"
                  + " nodect nodeset nodesetdelay nodesetisoptional opsys os other partition pref procs_bitmap"
                  + " queuejob reqattr retrycount retrycc rmtype sid stagein storage subnode_list"
                  + " taskdistpolicy template termsig termtime tid trig trl var vcores wcrequeue")
              .split(" "));

  private static final Map<String, Action> TABLE =
      Map.ofEntries(
          Map.entry("walltime", time(Limits.WALLTIME)),
          Map.entry("minwclimit", time(Limits.LEAST_WALLTIME)),
          Map.entry("min_walltime", time(Limits.LEAST_WALLTIME)),
          Map.entry("cput", time(Limits.CPU_TIME)),
          Map.entry("pcput", time(Limits.CPU_TIME_PER_PROCESS)),
          Map.entry("mem", size(Resources.MEMORY, MemoryRequest.PerJob::new)),
          Map.entry("pmem", size(Resources.MEMORY_PER_PROCESS, amount -> amount)),
          Map.entry("mppmem", size(Resources.MEMORY_PER_PROCESS, amount -> amount)),
          Map.entry("vmem", size(Limits.VIRTUAL_MEMORY, amount -> amount)),
          Map.entry("pvmem", size(Limits.VIRTUAL_MEMORY_PER_PROCESS, amount -> amount)),
          Map.entry("file", size(Limits.FILE_SIZE, amount -> amount)),
          Map.entry("jobfs", size(Resources.TEMPORARY_DISK, amount -> amount)),
          Map.entry("arch", sets(Hosts.ARCH, text -> text)),
          Map.entry("host", sets(Hosts.REQUIRED, text -> List.of(text.split("\\+")))),
          Map.entry("hostlist", ResourceList::hostList),
          Map.entry(
              "prologue", sets(Launch.PROLOGUE, text -> Paths.under(Paths.SUBMIT_DIRECTORY, text))),
          Map.entry(
              "epilogue", sets(Launch.EPILOGUE, text -> Paths.under(Paths.SUBMIT_DIRECTORY, text))),
          Map.entry(
              "signal",
              sets(
                  Limits.WARNING_SIGNAL,
                  text -> OptionValues.warningSignal(text, WarningSignal.Recipients.ALL))),
          Map.entry("qos", sets(Labels.QOS, text -> text)),
          Map.entry("advres", sets(Labels.RESERVATION, text -> text)),
          Map.entry("nice", sets(Timing.NICE, text -> OptionValues.between(-20, 19, text))),
          Map.entry("naccesspolicy", ResourceList::accessPolicy),
          Map.entry("feature", ResourceList::features),
          Map.entry("software", ResourceList::licences),
          Map.entry("gpus", gpus(Per.NODE)),
          Map.entry("ngpus", gpus(Per.JOB)),
          Map.entry("gres", ResourceList::generic),
          Map.entry("wd", sets(Launch.START_DIRECTORY, text -> Paths.SUBMIT_DIRECTORY)));

  private static final Pattern GPUS = Pattern.compile("gpus?(?:[:+]([0-9]{1,9}))?");
  private static final Pattern LICENCE = Pattern.compile("([^:+]+)(?:[:+]([0-9]{1,9}))?");

  private ResourceList() {}

  static boolean knows(String name) {
    return TABLE.containsKey(name)
        || PbsShape.RESOURCES.contains(name)
        || NOT_ACTED_ON.contains(name);
  }

  /** Whether the job asks in a way that only PBS Pro had. */
  static boolean isForPbsPro(RequestDraft job) {
    return job.given("-J").isPresent()
        || job.all("-l").stream()
            .anyMatch(
                list -> list.text().matches("(?s)(.*,)?\\s*((select|jobfs|storage)=.*|wd(,.*)?)"));
  }

  /** Merges every {@code -l}, resource by resource. */
  static Map<String, GivenOption> of(RequestDraft job) {
    Map<String, GivenOption> resources = new LinkedHashMap<>();
    for (GivenOption list : job.all("-l")) {
      job.attempt(
          list, ScriptCode.BAD_RESOURCE_LIST, (draft, given) -> merge(job, given, resources));
    }
    return resources;
  }

  private static void merge(RequestDraft job, GivenOption list, Map<String, GivenOption> resources)
      throws SyntaxException {
    for (Term term : TermLists.resources(list.text())) {
      GivenOption resource =
          new GivenOption(term.name(), term.value().map(Bytes::of), list.originAt(term.start()));
      GivenOption earlier = resources.put(term.name(), resource);
      if (earlier != null
          && earlier.origin() instanceof Span
          && resource.origin() instanceof Span
          && !earlier.value().equals(resource.value())) {
        String message = written(earlier) + " has no effect: " + written(resource) + " counts";
        job.report(ScriptCode.OVERRIDDEN.note(earlier.origin(), message));
      }
    }
  }

  static void apply(RequestDraft job, Map<String, GivenOption> resources) {
    for (GivenOption resource : resources.values()) {
      String name = resource.name();
      job.attribute("Resource_List." + name, resource.text());
      if (resource.text().isEmpty() && !name.equals("wd")) {
        refuse(
            job,
            resource,
            ScriptCode.RESOURCE_WITHOUT_VALUE,
            "the resource " + name + " has no value; write " + name + "=VALUE, with no blanks");
      } else if (TABLE.containsKey(name) || PbsShape.RESOURCES.contains(name)) {
        attempt(
            job, resource, ScriptCode.BAD_RESOURCE_VALUE, TABLE.getOrDefault(name, READ_ELSEWHERE));
      } else if (NOT_ACTED_ON.contains(name)) {
        // Every node runs that.
        if (!written(resource).matches("(?i)(os|opsys)=linux")) {
          job.notActedOn(name, resource.origin(), written(resource));
        }
      } else {
        unknown(job, resource);
      }
    }
    new PbsShape(job, resources).resolve();
  }

  static void attempt(RequestDraft job, GivenOption resource, ScriptCode kind, Action step) {
    try {
      step.apply(job, resource);
    } catch (SyntaxException fault) {
      String message = RequestDraft.cannotRead(written(resource), fault);
      job.refuse(
          Mistake.of(kind, "-l", resource.text(), resource.originAt(fault.start()), message)
              .about(resource.name()));
    }
  }

  static String written(GivenOption resource) {
    return resource.name() + "=" + resource.text();
  }

  private static void refuse(
      RequestDraft job, GivenOption resource, ScriptCode kind, String message) {
    job.refuse(
        Mistake.of(kind, "-l", resource.text(), resource.origin(), message).about(resource.name()));
  }

  private static void unknown(RequestDraft job, GivenOption resource) {
    String message = "Torque has no resource called " + resource.name();
    if (resource.name().equals("ppn")) {
      String advice = "; join it to nodes with a colon: nodes=1:" + written(resource);
      refuse(job, resource, ScriptCode.UNKNOWN_RESOURCE, message + advice);
    } else if (job.context().submitting()) {
      refuse(job, resource, ScriptCode.UNKNOWN_RESOURCE, message);
    } else {
      String outcome = ", so " + written(resource) + " is not acted on";
      job.warn(ScriptCode.UNKNOWN_RESOURCE, resource.origin(), message + outcome);
    }
  }

  private static Action time(Key<JobRequest, Duration> key) {
    return (job, given) -> {
      Duration time = TorqueValues.time(given.text());
      job.set(key, time, given);
      job.attribute("Resource_List." + given.name(), TorqueValues.printTime(time));
    };
  }

  /** Zero asks for nothing. */
  private static <T> Action size(Key<JobRequest, T> key, Function<Memory, T> meaning) {
    return (job, given) -> {
      Memory size = TorqueValues.size(given.text());
      job.attribute("Resource_List." + given.name(), TorqueValues.spellSize(given.text()));
      if (size.exceeds(Memory.ZERO)) {
        job.set(key, meaning.apply(size), given);
        if (size.megabytes() == 1 && given.text().chars().allMatch(Character::isDigit)) {
          job.warn(
              ScriptCode.SUSPICIOUS_VALUE,
              given.origin(),
              written(given) + " has no unit, so it is that many bytes",
              "Add mb or gb.");
        }
      }
    };
  }

  private static Action gpus(Per per) {
    return (job, given) ->
        job.setGpus(OptionValues.natural(given.text()), per, Optional.empty(), given.origin());
  }

  private static void generic(RequestDraft job, GivenOption given) {
    Matcher gpus = GPUS.matcher(given.text());
    if (gpus.matches()) {
      job.setGpus(OptionValues.field(gpus, 1, 1), Per.NODE, Optional.empty(), given.origin());
    } else {
      licences(job, given);
    }
  }

  private static void accessPolicy(RequestDraft job, GivenOption given) {
    switch (given.text().toLowerCase(Locale.ROOT)) {
      case "singlejob" -> job.set(Resources.SHARING, Resources.Sharing.EXCLUSIVE, given);
      case "singleuser" -> job.set(Resources.SHARING, Resources.Sharing.SAME_USER, given);
      case "shared" -> {}
      default -> job.notActedOn(given.name(), given.origin(), written(given));
    }
  }

  /** Torque never checks these, so one that the site lacks must not cost the user the job. */
  private static void features(RequestDraft job, GivenOption given) throws SyntaxException {
    List<String> names = List.of(given.text().split("[:&|]"));
    Predicate<Node> hasOne = node -> !Collections.disjoint(node.list(Node.FEATURES), names);
    boolean known =
        job.context().site().map(site -> site.nodes().stream().anyMatch(hasOne)).orElse(true);
    if (known && !given.text().contains("!")) {
      job.set(Hosts.SELECTION, Constraints.parse(given.text().replace(':', '&')), given);
    } else {
      job.notActedOn(given.name(), given.origin(), written(given));
    }
  }

  /** Moab also takes ranges and patterns, and a final ^ or * for a choice among the hosts. */
  private static void hostList(RequestDraft job, GivenOption given) {
    if (given.text().matches("[\\w.-][\\w.+:-]*")) {
      job.set(Hosts.REQUIRED, List.of(given.text().split("[+:]+")), given);
    } else {
      job.notActedOn(given.name(), given.origin(), written(given));
    }
  }

  private static void licences(RequestDraft job, GivenOption given) {

    for (String item : given.text().split("[%;]")) {
      Matcher licence = LICENCE.matcher(item);
      if (licence.matches() && isCounted(job, given, licence.group(1))) {
        long count = Math.max(1, OptionValues.field(licence, 2));
        job.add(
            Resources.COUNTED,
            new CountedResource(licence.group(1), count, Per.JOB),
            given.origin());
      } else {
        job.notActedOn(given.name(), given.origin(), given.name() + "=" + item);
      }
    }
  }

  /** With no site to say, software is taken for a licence, and gres for a file system's name. */
  private static boolean isCounted(RequestDraft job, GivenOption given, String name) {
    return job.context()
        .site()
        .map(
            site ->
                Stream.concat(
                        site.get(Site.COUNTED).stream(),
                        site.nodes().stream().flatMap(node -> node.get(Node.COUNTED).stream()))
                    .anyMatch(counts -> counts.containsKey(name)))
        .orElse(given.name().equals("software"));
  }
}
