package org.qferry.shims.lsf.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.lsf.view.LsfSiteView;

/** Fits IBM LSF's later options to a site that was set up without them. */
final class IbmOptions {
  /** What Openlava sites call their GPUs, which to them are a counted resource like any other. */
  private static final List<String> GPU_NAMES = List.of("ngpus_physical", "ngpus", "gpus", "gpu");

  private IbmOptions() {}

  /** Also checks that the owner is in the group of {@code -G}. */
  static JobRequest apply(JobRequest request, Account owner, Site site, BsubErrors errors)
      throws Complaint {
    Optional<String> fault =
        request.attribute("-G").flatMap(group -> groupFault(group, owner, site));
    if (fault.isPresent()) {
      throw errors.of(fault.get());
    }
    return fitted(request, site);
  }

  static JobRequest fitted(JobRequest request, Site site) {
    // A queue's EXCLUSIVE is about -x. To -nnodes, whole nodes are simply the unit.
    boolean wholeNodes =
        request.attribute("-nnodes").isPresent() && request.attribute("-x").isEmpty();
    return withGpusCounted(
        wholeNodes
            ? request.with(
                Resources.SHARING, Resources.Sharing.EXCLUSIVE, new Origin.Default("-nnodes"))
            : request,
        site);
  }

  /** A site that has no user groups takes any name, so that scripts from elsewhere run. */
  private static Optional<String> groupFault(String group, Account owner, Site site) {
    LsfSiteView view = new LsfSiteView(site);
    Map<String, List<String>> groups = view.groups(Site.USER_GROUPS);
    if (groups.containsKey(group)) {
      return Optional.of("User not in the specified user group")
          .filter(fault -> !view.users(group).test(owner.user()));
    }
    return Optional.of("Bad user group name")
        .filter(fault -> !groups.isEmpty() && !owner.groups().contains(group));
  }

  private static JobRequest withGpusCounted(JobRequest request, Site site) {
    List<GpuRequest> gpus = request.list(Resources.GPUS);
    if (gpus.isEmpty()
        || gpus.get(0).type().isPresent()
        || site.nodes().stream().anyMatch(node -> !node.list(Node.GPUS).isEmpty())) {
      return request;
    }
    for (String name : GPU_NAMES) {
      if (site.nodes().stream()
          .anyMatch(node -> node.get(Node.COUNTED).orElse(Map.of()).containsKey(name))) {
        List<CountedResource> counted = new ArrayList<>(request.list(Resources.COUNTED));
        counted.removeIf(other -> other.name().equals(name));
        counted.add(new CountedResource(name, gpus.get(0).count(), gpus.get(0).per()));
        Origin origin = request.origin(Resources.GPUS).orElseThrow();
        return request
            .without(Resources.GPUS)
            .with(Resources.COUNTED, List.copyOf(counted), origin);
      }
    }
    return request;
  }
}
