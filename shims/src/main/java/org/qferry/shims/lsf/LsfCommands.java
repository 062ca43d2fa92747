package org.qferry.shims.lsf;

import static java.util.Map.entry;

import java.util.Map;
import org.qferry.dialects.JobReaders;
import org.qferry.model.Dialect;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.accounting.Bacct;
import org.qferry.shims.lsf.base.Lshosts;
import org.qferry.shims.lsf.base.Lsid;
import org.qferry.shims.lsf.base.Lsinfo;
import org.qferry.shims.lsf.base.Lsload;
import org.qferry.shims.lsf.batch.Bhosts;
import org.qferry.shims.lsf.batch.Bparams;
import org.qferry.shims.lsf.batch.Bqueues;
import org.qferry.shims.lsf.batch.Busers;
import org.qferry.shims.lsf.batch.GroupListing;
import org.qferry.shims.lsf.control.Badmin;
import org.qferry.shims.lsf.control.JobControl;
import org.qferry.shims.lsf.control.JobMoves;
import org.qferry.shims.lsf.control.Lsadmin;
import org.qferry.shims.lsf.list.Bhist;
import org.qferry.shims.lsf.list.Bjobs;
import org.qferry.shims.lsf.list.Bpeek;
import org.qferry.shims.lsf.submit.Bmod;
import org.qferry.shims.lsf.submit.Bsub;

/** Openlava's commands, and those of IBM LSF that scripts and tools call. */
public final class LsfCommands {
  public static final Map<String, Shim> BY_NAME =
      Map.ofEntries(
          entry("bsub", Shim.of(() -> JobReaders.of(Dialect.LSF).options(), Bsub::run)),
          entry("bmod", Bmod::run),
          entry("bswitch", JobMoves.BSWITCH),
          entry("btop", JobMoves.BTOP),
          entry("bbot", JobMoves.BBOT),
          entry("brequeue", JobMoves.BREQUEUE),
          entry("bjobs", Bjobs.COMMAND),
          entry("bhist", Bhist.COMMAND),
          entry("bpeek", Bpeek.COMMAND),
          entry("bacct", Bacct.COMMAND),
          entry("bkill", JobControl.BKILL),
          entry("bstop", JobControl.BSTOP),
          entry("bresume", JobControl.BRESUME),
          entry("badmin", Badmin.COMMAND),
          entry("bqueues", Bqueues.COMMAND),
          entry("bhosts", Bhosts.COMMAND),
          entry("busers", Busers.COMMAND),
          entry("bmgroup", GroupListing.HOSTS),
          entry("bugroup", GroupListing.USERS),
          entry("bparams", Bparams.COMMAND),
          entry("lsid", Lsid.COMMAND),
          entry("lsadmin", Lsadmin.COMMAND),
          entry("lshosts", Lshosts.COMMAND),
          entry("lsload", Lsload.COMMAND),
          entry("lsinfo", Lsinfo.COMMAND));

  private LsfCommands() {}
}
