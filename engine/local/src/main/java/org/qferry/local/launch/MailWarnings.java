package org.qferry.local.launch;

import java.util.ArrayList;
import java.util.List;
import org.qferry.cluster.wrapper.Mailer;
import org.qferry.model.diagnostic.Code;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Payload;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;

/** Says at submission what mail will not be sent. */
public enum MailWarnings implements Code {
  NO_MAIL;

  @Override
  public String meaning() {
    return "Mail was asked for, or is where the output would go, and it cannot be sent.";
  }

  public static List<Diagnostic> of(
      JobRequest request, Payload payload, Site site, LaunchSetup launch) {
    List<Diagnostic> warnings = new ArrayList<>();
    for (String recipient : request.list(Labels.MAIL_TO)) {
      if (!Mailer.isAddress(recipient)) {
        warnings.add(
            NO_MAIL.warning(
                request.origin(Labels.MAIL_TO).orElseThrow(),
                "'" + recipient + "' is not an address, and gets no mail"));
      }
    }
    if (JobRunner.mailer(site).isPresent()) {
      return warnings;
    }
    String missing = "there is no mail program " + Mailer.of(site).program();
    request
        .sourced(Labels.MAIL_ON)
        .filter(events -> !events.value().isEmpty() && !(events.origin() instanceof Origin.Default))
        .ifPresent(
            events ->
                warnings.add(NO_MAIL.warning(events.origin(), "no mail will be sent: " + missing)));
    if (!request.has(Launch.STDOUT) && !request.has(Launch.INTERACTIVE) && !payload.followed()) {
      warnings.add(
          NO_MAIL.warning(
              new Origin.CommandLine("-o"),
              "with no file named the output would be mailed, but "
                  + missing
                  + ", so it will be kept in "
                  + launch.undelivered()));
    }
    return warnings;
  }
}
