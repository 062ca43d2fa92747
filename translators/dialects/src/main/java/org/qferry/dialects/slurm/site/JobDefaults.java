package org.qferry.dialects.slurm.site;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** The keys for jobs' defaults and memory limits, which the cluster and a partition both have. */
final class JobDefaults {
  private JobDefaults() {}

  static <O> Rules<SettingsDraft<O>> addTo(
      Rules<SettingsDraft<O>> rules,
      Key<O, List<JobRequest>> defaults,
      Key<O, Settings<Bounds>> maximum) {
    return rules
        .on("DefMemPerCPU", memory(defaults, MemoryRequest.PerCpu::new))
        .on("DefMemPerNode", memory(defaults, MemoryRequest.PerNode::new))
        .on(
            "DefMemPerGPU",
            (draft, setting) -> {
              // It stands beside the default for jobs with no GPU, so it displaces nothing.
              MemoryRequest each =
                  new MemoryRequest.PerGpu(SettingValues.megabytes(setting.value()));
              draft.add(
                  defaults, List.of(request(Resources.MEMORY, each, setting)), setting.place());
            })
        .on(
            "DefCpuPerGPU",
            (draft, setting) ->
                draft.addDefault(
                    defaults,
                    request(Resources.CPUS_PER_GPU, SettingValues.count(setting.value()), setting),
                    setting.place()))
        .on("MaxMemPerCPU", limit(maximum, Bounds.MEMORY_PER_CPU))
        .on("MaxMemPerNode", limit(maximum, Bounds.MEMORY_PER_NODE));
  }

  static <T> JobRequest request(Key<JobRequest, T> key, T value, Written setting) {
    return JobRequest.of(Dialect.SLURM, key, value, setting.place());
  }

  static boolean isUnlimited(String text) {
    return text.equalsIgnoreCase("UNLIMITED") || text.equalsIgnoreCase("INFINITE");
  }

  private static <O> Rules.Action<SettingsDraft<O>> memory(
      Key<O, List<JobRequest>> defaults, Function<Memory, MemoryRequest> basis) {
    return (draft, setting) -> {
      if (!isNone(setting.value())) {
        JobRequest fallback =
            request(
                Resources.MEMORY, basis.apply(SettingValues.megabytes(setting.value())), setting);
        List<JobRequest> all = new ArrayList<>(draft.list(defaults));
        all.removeIf(
            old ->
                old.get(Resources.MEMORY)
                    .filter(m -> !(m instanceof MemoryRequest.PerGpu))
                    .isPresent());
        all.add(fallback);
        draft.set(defaults, List.copyOf(all), draft.origin(defaults).orElse(setting.place()));
      }
    };
  }

  private static <O> Rules.Action<SettingsDraft<O>> limit(
      Key<O, Settings<Bounds>> maximum, Key<Bounds, Memory> bound) {
    return (draft, setting) -> {
      if (!isNone(setting.value())) {
        draft.set(maximum, bound, SettingValues.megabytes(setting.value()), setting.place());
      }
    };
  }

  private static boolean isNone(String amount) {
    return amount.equals("0") || isUnlimited(amount);
  }
}
