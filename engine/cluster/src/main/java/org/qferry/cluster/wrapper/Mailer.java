package org.qferry.cluster.wrapper;

import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.site.Site;

/**
 * The program that sends jobs' mail.
 *
 * @param takesSubject it is called as mail(1) is, rather than as sendmail
 */
public record Mailer(String program, boolean takesSubject) {
  /** The site's own program, or the one that its system would use. It may not exist. */
  public static Mailer of(Site site) {
    boolean takesSubject = Profiles.has(site, Trait.MAILS_WITH_SUBJECT_OPTION);
    return new Mailer(
        site.get(Site.MAIL_PROGRAM).orElse(takesSubject ? "/usr/bin/mail" : "/usr/sbin/sendmail"),
        takesSubject);
  }

  /** Whether an address can be neither an option nor a second header. */
  public static boolean isAddress(String recipient) {
    return !recipient.isEmpty()
        && !recipient.startsWith("-")
        && recipient.chars().noneMatch(Character::isISOControl);
  }
}
