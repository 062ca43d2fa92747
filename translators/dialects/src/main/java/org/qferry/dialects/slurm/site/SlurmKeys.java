package org.qferry.dialects.slurm.site;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.reading.SettingValues;

/** The cluster-wide keys of slurm.conf, and what has become of the old ones. */
final class SlurmKeys {
  /** Known to 22.05 and to current Slurm. */
  private static final String LASTING =
      """
      AccountingStorageBackupHost AccountingStorageEnforce AccountingStorageExternalHost
      AccountingStorageHost AccountingStorageParameters AccountingStoragePass AccountingStoragePort
      AccountingStorageTRES AccountingStorageType AccountingStoreFlags AcctGatherNodeFreq
      AcctGatherEnergyType AcctGatherInterconnectType AcctGatherFilesystemType AcctGatherProfileType
      AllowSpecResourcesUsage AuthAltTypes AuthAltParameters AuthInfo AuthType BatchStartTimeout
      BcastExclude BcastParameters BurstBufferParameters BurstBufferType CliFilterPlugins
      CommunicationParameters CompleteWait CpuFreqDef CpuFreqGovernors CredType DebugFlags
      DependencyParameters EioTimeout EpilogMsgTime EpilogSlurmctld FairShareDampeningFactor
      FederationParameters GresTypes GroupUpdateForce GroupUpdateTime GpuFreqDef HealthCheckInterval
      HealthCheckNodeState HealthCheckProgram InactiveLimit InteractiveStepOptions JobAcctGatherType
      JobAcctGatherFrequency JobAcctGatherParams JobCompHost JobCompLoc JobCompParams JobCompPass
      JobCompPort JobCompType JobCompUser JobContainerType JobFileAppend JobRequeue JobSubmitPlugins
      KeepAliveTime KillOnBadExit NodeFeaturesPlugins LaunchParameters LogTimeFormat MaxDBDMsgs
      MaxJobCount MaxJobId MaxNodeCount MaxStepCount MaxTasksPerNode MCSParameters MCSPlugin
      MessageTimeout MpiDefault MpiParams OverTimeLimit PluginDir PlugStackConfig PreemptMode
      PreemptType PreemptExemptTime PrEpParameters PrEpPlugins PriorityCalcPeriod
      PriorityDecayHalfLife PriorityFavorSmall PriorityFlags PriorityMaxAge PriorityParameters
      PrioritySiteFactorParameters PrioritySiteFactorPlugin PriorityType PriorityUsageResetPeriod
      PriorityWeightAge PriorityWeightAssoc PriorityWeightFairshare PriorityWeightJobSize
      PriorityWeightPartition PriorityWeightQOS PriorityWeightTRES ProctrackType PrologEpilogTimeout
      PrologFlags PrologSlurmctld PropagatePrioProcess PropagateResourceLimits
      PropagateResourceLimitsExcept RebootProgram ReconfigFlags RequeueExit RequeueExitHold
      ResumeFailProgram ResumeProgram ResumeRate ResumeTimeout ResvEpilog ResvOverRun ResvProlog
      ReturnToService RoutePlugin SchedulerTimeSlice ScronParameters SelectType SelectTypeParameters
      SlurmctldAddr SlurmctldDebug SlurmctldLogFile SlurmctldParameters SlurmctldPidFile
      SlurmctldPort SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg SlurmctldSyslogDebug
      SlurmctldTimeout SlurmdDebug SlurmdLogFile SlurmdParameters SlurmdPidFile SlurmdPort
      SlurmdSpoolDir SlurmdSyslogDebug SlurmdTimeout SlurmdUser SlurmSchedLogFile SlurmSchedLogLevel
      SlurmUser SrunEpilog SrunPortRange SrunProlog StateSaveLocation SuspendExcNodes
      SuspendExcParts SuspendProgram SuspendRate SuspendTime SuspendTimeout SwitchParameters
      SwitchType TaskEpilog TaskPlugin TaskPluginParam TaskProlog TCPTimeout TmpFS TopologyParam
      TopologyPlugin TrackWCKey TreeWidth UnkillableStepProgram UnkillableStepTimeout UsePAM
      VSizeFactor WaitTime X11Parameters
      """;

  /** Of the cluster, a node or a partition; 22.05 does not start with any of them. */
  private static final String LATER =
      """
      PreemptParameters SuspendExcStates MaxBatchRequeue CertmgrType CertmgrParameters CertgenType
      CertgenParameters DataParserParameters HashPlugin TLSType TLSParameters PrologTimeout
      EpilogTimeout NamespaceType MetricsType RestrictedCoresPerGPU Topology Parameters
      MaxCPUsPerSocket PowerDownOnIdle ExclusiveTopo Exclusive GresConf CliFilterParameters
      HealthCheckTimeout HttpParserType JobCompPassScript LicenseParameters MetricsAuthUsers
      MetricsParameters SlurmctldHttpAuthParameters SlurmdHttpAuthParameters UrlParserType
      """;

  /** Slurm does not start with any of these. */
  private static final String REFUSED =
      """
      AccountingStorageLoc AccountingStoreJobComment CacheGroups CheckpointType ChosLoc
      DefaultStorageHost DefaultStorageLoc DefaultStoragePass DefaultStoragePort DefaultStorageType
      DefaultStorageUser FastSchedule JobCheckpointDir Layouts MemLimitEnforce MsgAggregationParams
      SallocDefaultCommand SchedulerAuth SchedulerPort SchedulerRootFilter SlurmctldPlugstack
      SlurmdPlugstack FrontendName
      """;

  private static final String IGNORED =
      """
      AccountingStorageUser CoreSpecPlugin ExtSensorsFreq ExtSensorsType GetEnvTimeout
      JobCredentialPrivateKey JobCredentialPublicCertificate LaunchType PowerParameters PowerPlugin
      """;

  private static final String RESPELLED =
      """
      ControlMachine ControlAddr BackupController BackupAddr CryptoType AcctGatherInfinibandType
      SbcastParameters
      """;

  /** How current Slurm, or 22.05, takes a key that the other one likes. */
  enum Standing {
    REFUSED,
    IGNORED,
    TOO_NEW
  }

  private static final Map<String, Standing> STANDINGS = new HashMap<>();

  static {
    Map.of(REFUSED, Standing.REFUSED, IGNORED, Standing.IGNORED, LATER, Standing.TOO_NEW)
        .forEach(
            (names, standing) ->
                SettingValues.names(SettingValues.upper(names))
                    .forEach(name -> STANDINGS.put(name, standing)));
  }

  private SlurmKeys() {}

  /** Absent for a key that all of them take. */
  static Optional<Standing> standing(String key) {
    return Optional.ofNullable(STANDINGS.get(SettingValues.upper(key)));
  }

  static String names() {
    return LASTING + LATER + REFUSED + IGNORED + RESPELLED;
  }
}
