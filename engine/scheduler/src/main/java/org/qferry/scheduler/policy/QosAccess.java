package org.qferry.scheduler.policy;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;

/** Which QOS a job gets. */
final class QosAccess {
  /** In the order in which their defaults are tried. */
  private static final List<Dimension> KINDS =
      List.of(Dimension.USER, Dimension.GROUP, Dimension.ACCOUNT, Dimension.QUEUE);

  private QosAccess() {}

  /**
   * @param job with the QOS that it asks for
   */
  static Optional<String> granted(JobCredentials job, Site site) {
    Stream<String> wishes =
        Stream.concat(
            job.qos().stream().filter(name -> !name.equals(Party.NO_QOS)),
            KINDS.stream()
                .flatMap(
                    kind ->
                        Stream.concat(
                            job.party(site, kind).stream(),
                            JobCredentials.party(site, kind, Scope.EACH).stream()))
                .flatMap(party -> party.get(Party.DEFAULT_QOS).stream()));
    if (!site.is(Policy.QOS_BY_LIST)) {
      return wishes.findFirst();
    }
    Optional<List<String>> narrowed = narrowed(job, site);
    List<String> allowed = narrowed.orElseGet(() -> added(job, site));
    return Stream.concat(wishes.filter(allowed::contains), narrowed.stream().flatMap(List::stream))
        .filter(name -> !name.equals(Party.NO_QOS))
        .findFirst();
  }

  private static Optional<List<String>> narrowed(JobCredentials job, Site site) {
    List<Party> parties = KINDS.stream().flatMap(kind -> job.party(site, kind).stream()).toList();
    return lists(parties, Party.QosList.ONLY)
        .findFirst()
        .or(
            () ->
                lists(parties, Party.QosList.NARROWS)
                    .reduce((some, others) -> some.stream().filter(others::contains).toList()));
  }

  private static Stream<List<String>> lists(List<Party> parties, Party.QosList kind) {
    return parties.stream()
        .filter(party -> party.get(Party.QOS_LIST).equals(Optional.of(kind)))
        .map(Party::qualities);
  }

  /** A party with no QOS of its own has those of "each". A user always has a default's use. */
  private static List<String> added(JobCredentials job, Site site) {
    Stream<String> listed =
        KINDS.stream()
            .filter(kind -> job.name(kind).isPresent())
            .flatMap(
                kind ->
                    job
                        .party(site, kind)
                        .filter(own -> !own.qualities().isEmpty())
                        .or(() -> JobCredentials.party(site, kind, Scope.EACH))
                        .stream())
            .flatMap(party -> party.qualities().stream());
    return Stream.concat(listed, job.setting(site, Dimension.USER, Party.DEFAULT_QOS).stream())
        .toList();
  }
}
