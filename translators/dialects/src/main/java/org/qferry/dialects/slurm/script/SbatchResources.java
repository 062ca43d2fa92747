package org.qferry.dialects.slurm.script;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.options.Option.Action;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.list.Term;
import org.qferry.grammars.list.TermLists;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.source.Origin;

/** GPUs, other generic resources and licences. */
final class SbatchResources {
  private SbatchResources() {}

  /** {@code --gres name[:type][:count],...} */
  static void generic(RequestDraft job, GivenOption given) throws SyntaxException {
    if (given.text().isEmpty() || given.text().equalsIgnoreCase("none")) {
      return;
    }
    for (List<Term> clause : TermLists.clauses(given.text().replace("gres/", "gres:")).clauses()) {
      List<String> fields = clause.stream().map(Term::name).dropWhile("gres"::equals).toList();
      if (!fields.isEmpty() && fields.get(0).equals("gpu")) {
        addGpus(job, fields.subList(1, fields.size()), Per.NODE, given.origin());
      } else {
        addCounted(job, fields, Per.NODE, given.origin());
      }
    }
  }

  /** {@code --gpus [type:]count,...} and its kin. */
  static Action gpus(Per per) {
    return (job, given) -> {
      for (List<Term> clause : TermLists.clauses(given.text()).clauses()) {
        addGpus(job, clause.stream().map(Term::name).toList(), per, given.origin());
      }
    };
  }

  /** {@code --tres-per-task cpu=4,gres/gpu:a100=1,license/ansys=1}, or with colons throughout. */
  static void perTask(RequestDraft job, GivenOption given) throws SyntaxException {
    for (String item : OptionValues.list(given.text())) {
      List<String> fields = List.of(item.split("[/:=]", -1));
      List<String> rest = fields.subList(1, fields.size());
      if (fields.get(0).equalsIgnoreCase("cpu") && rest.size() == 1) {
        int cpus = OptionValues.positive(rest.get(0));
        if (overrides(job, given, "--cpus-per-task")) {
          job.size(Chunk.CPUS_PER_TASK, cpus, given.origin());
        }
      } else if (!Set.of("gres", "license").contains(fields.get(0)) || rest.isEmpty()) {
        throw OptionValues.expected("cpu=COUNT, gres/NAME=COUNT or license/NAME=COUNT");
      } else if (!fields.get(0).equals("gres") || !rest.get(0).equals("gpu")) {
        addCounted(job, rest, Per.TASK, given.origin());
      } else if (overrides(job, given, "--gpus-per-task")) {
        addGpus(job, rest.subList(1, rest.size()), Per.TASK, given.origin());
      }
    }
  }

  /** An option beats a variable that says the same, and two options are a mistake. */
  private static boolean overrides(RequestDraft job, GivenOption given, String sibling) {
    Optional<GivenOption> other = job.given(sibling);
    if (other.isEmpty() || other.get().origin() instanceof Origin.Variable) {
      return true;
    }
    if (!(given.origin() instanceof Origin.Variable)) {
      job.conflict(given, sibling, given + " cannot be combined with " + sibling);
    }
    return false;
  }

  static void flags(RequestDraft job, GivenOption given) throws SyntaxException {
    List<String> flags = OptionValues.list(given.text().toLowerCase(Locale.ROOT));
    if (flags.isEmpty() || flags.containsAll(List.of("enforce-binding", "disable-binding"))) {
      throw OptionValues.expected("either enforce-binding or disable-binding");
    }
    for (String flag : flags) {
      switch (flag) {
        case "enforce-binding", "disable-binding" ->
            job.set(Layout.BIND_TO_GPUS, flag.equals("enforce-binding"), given);
        // It only turns off what a site's slurm.conf may have turned on.
        case "multiple-tasks-per-sharing" -> SbatchReleases.isNewer(job, given.origin(), flag);
        case "one-task-per-sharing" ->
            SbatchReleases.needsSlurm(job, given, "shards of a different GPU for each task");
        default ->
            throw OptionValues.expected(
                "enforce-binding, disable-binding, multiple-tasks-per-sharing or one-task-per-sharing");
      }
    }
  }

  static void licences(RequestDraft job, GivenOption given) throws SyntaxException {
    String[] choices = given.text().split("\\|", -1);
    if (choices.length > 1) {
      if (given.text().contains(",")) {
        throw OptionValues.expected("licences joined by commas or by |, but not by both");
      }
      SbatchReleases.needsSlurm(job, given, "a choice of licences");
    }
    for (List<Term> clause : TermLists.clauses(choices[0]).clauses()) {
      addCounted(job, clause.stream().map(Term::name).toList(), Per.JOB, given.origin());
    }
  }

  /** The combinations that sbatch refuses without asking the controller. */
  static void check(RequestDraft job) {
    Chunk chunk = job.chunk();
    List<GpuRequest> gpus = job.settings().list(Resources.GPUS);
    if (chunk.has(Chunk.CPUS_PER_TASK)) {
      refuse(job, "--cpus-per-gpu", "--cpus-per-task", "cannot be combined with");
    }
    if (!job.settings().has(Layout.SOCKETS_PER_NODE)) {
      refuse(job, "--gpus-per-socket", "--sockets-per-node", "needs");
    }
    if (!chunk.has(Chunk.TASKS)
        && !chunk.has(Chunk.TASKS_PER_NODE)
        && !chunk.has(Chunk.NODES)
        && job.given("--gpus").isEmpty()
        && gpus.stream().anyMatch(each -> each.per() == Per.TASK)) {
      refuse(
          job,
          job.given("--gpus-per-task").isPresent() ? "--gpus-per-task" : "--tres-per-task",
          "--ntasks",
          "needs");
    }
    long inAll =
        gpus.stream().filter(each -> each.per() == Per.JOB).mapToLong(GpuRequest::count).sum();
    if (inAll > 0 && inAll < chunk.get(Chunk.NODES).map(Count::min).orElse(1)) {
      refuse(job, "--gpus", "--nodes", "must be at least");
    }
    if (gpus.stream().map(each -> each.type().isPresent()).distinct().count() > 1) {
      job.lastOf("--gres", "--gpus", "--gpus-per-node", "--gpus-per-socket", "--gpus-per-task")
          .ifPresent(
              given ->
                  job.conflict(given, "type", "GPUs are asked for both with and without a type"));
    }
  }

  private static void refuse(RequestDraft job, String option, String other, String relation) {
    job.given(option)
        .ifPresent(given -> job.conflict(given, other, option + " " + relation + " " + other));
  }

  private static void addGpus(RequestDraft job, List<String> fields, Per per, Origin origin)
      throws SyntaxException {
    List<String> type = withoutCount(fields);
    if (type.size() > 1 || countIn(fields) > Integer.MAX_VALUE) {
      throw OptionValues.expected("[type:]count");
    }
    if (countIn(fields) > 0) {
      job.add(
          Resources.GPUS,
          new GpuRequest((int) countIn(fields), per, type.stream().findFirst()),
          origin);
    }
  }

  private static void addCounted(RequestDraft job, List<String> fields, Per per, Origin origin)
      throws SyntaxException {
    List<String> name = withoutCount(fields);
    if (name.isEmpty()) {
      throw OptionValues.expected("name[:count]");
    }
    if (countIn(fields) > 0) {
      job.add(
          Resources.COUNTED,
          new CountedResource(String.join(":", name), countIn(fields), per),
          origin);
    }
  }

  private static long countIn(List<String> fields) {
    return fields.isEmpty() ? 1 : SlurmValues.count(fields.get(fields.size() - 1)).orElse(1);
  }

  private static List<String> withoutCount(List<String> fields) {
    boolean counted =
        !fields.isEmpty() && SlurmValues.count(fields.get(fields.size() - 1)).isPresent();
    return counted ? fields.subList(0, fields.size() - 1) : fields;
  }
}
