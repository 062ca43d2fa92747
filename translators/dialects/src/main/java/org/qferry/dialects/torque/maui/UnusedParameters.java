package org.qferry.dialects.torque.maui;

import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.model.site.Site;

/** The parameters of maui.cfg that stay out of the model, and why. */
final class UnusedParameters {
  private UnusedParameters() {}

  static Rules<SettingsDraft<Site>> rules() {
    return new Rules<SettingsDraft<Site>>("maui.cfg")
        .notApplicable(
            "a setting of Maui's daemon",
            """
            SERVERPORT SERVERMODE SERVERNAME SERVERHOMEDIR SCHEDCFG ADMINHOST ADMINHOSTS RM* LOG* SIM* STAT* PLOT*
            CHECKPOINT* CLIENTCFG CLIENTTIMEOUT TOOLSDIR DISPLAYFLAGS DEFAULTDOMAIN MCSOCKETPROTOCOL RESDEPTH
            NODEPOLLFREQUENCY NODESYNCTIME JOBSYNCTIME NODEPURGETIME JOBPURGETIME JOBAGGREGATIONTIME
            JOBMAXSTARTTIME NODEDOWNSTATEDELAYTIME RESERVATIONRETRYTIME RESCTLPOLICY USELOCALMACHINEPRIORITY
            PURGETIME MAXSLEEPITERATION USEJOBREGEX NOTIFICATIONINTERVAL MAXJOB FSENFORCEMENT
            """)
        .notApplicable("any user may look at Slurm's queue and priorities", "ADMIN3 ADMIN4")
        .notApplicable(
            "Slurm tries a waiting job again in every pass", "DEFERTIME DEFERCOUNT DEFERSTARTCOUNT")
        .notApplicable(
            "Slurm takes jobs of several parts, and on several nodes, anyway",
            "ENABLEMULTIREQJOBS ENABLEMULTINODEJOBS")
        .notApplicable(
            "Slurm counts what jobs were given, not what they use",
            "NODEAVAILABILITYPOLICY RESOURCEAVAILABILITYPOLICY")
        .notApplicable(
            "a job gains priority from when it may start",
            "JOBPRIOACCRUALPOLICY JOBPRIOEXCEPTIONS USESYSTEMQUEUETIME")
        .dropped(
            "BACKFILLMETRIC BFPRIORITYPOLICY BFCHUNK* JOBSIZEPOLICY RESERVATIONQOSLIST",
            "Slurm backfills in order of priority",
            "See the bf_ options of SchedulerParameters.")
        .dropped(
            "NODESET*",
            "Slurm does not keep a job on nodes of one kind by itself",
            "Have jobs ask for --constraint='[a|b]', or describe the sets in topology.conf.")
        .dropped(
            "NODELOADPOLICY NODEMAXLOAD NODEUNTRACKEDPROCFACTOR",
            "Slurm counts CPUs, and does not look at load",
            "Confine jobs to their CPUs with TaskPlugin=task/cgroup.")
        .dropped(
            "PREEMPT*",
            "it is not converted",
            "See PreemptParameters and PreemptExemptTime in slurm.conf(5).")
        .dropped("WCVIOLATIONACTION", "it is not converted", "See OverTimeLimit.")
        .dropped(
            "FEATURENODETYPEHEADER FEATUREPROCSPEEDHEADER FEATUREPARTITIONHEADER USEMACHINESPEED* NODEFEATURES",
            "Slurm reads no meaning into features or speeds",
            "Use a partition, or Weight, for each kind of node.")
        .dropped(
            "PARTITIONMODE DEFAULTCLASSLIST SYSCFG PARCFG",
            "Maui's partitions and system-wide credentials are not converted",
            "Use topology.conf, and the root account's limits.")
        .dropped(
            "NOTIFICATIONPROGRAM FEEDBACKPROGRAM MAILPROGRAM",
            "Slurm calls no such program",
            "See strigger and MailProg.")
        .dropped(
            "TASKDISTRIBUTIONPOLICY TASKALLOCATIONPOLICY SYSTEMDEFAULTJOBWALLTIME SYSTEMMAXPROCSECONDPERJOB SMAX* MAXJOBQUEUEDPER* RESCFG QOSFLAGS QOSPRIORITY QOSNAME",
            "it is not converted",
            "See slurm.conf(5) and sacctmgr(1) for the nearest setting.")
        .on(
            "AMCFG BANK*",
            (site, s) ->
                site.ledger()
                    .rule(
                        s.place(),
                        SettingValues.upper(s.value()).endsWith("NONE")
                            ? Verdict.notApplicable("no allocation manager is in use")
                            : Verdict.dropped(
                                "an allocation manager's balances are not converted",
                                "Set GrpTRESMins on each account.")));
  }
}
