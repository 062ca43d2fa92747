package org.qferry.local;

import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;

/** Keeps new jobs from taking the disk and the memory that the accepted ones need. */
interface Headroom {
  /** Refuses a submission that would leave too little of either. */
  void checkFor(long jobs, Payload payload) throws RefusedException;

  /** Frees disk that was set aside for storing cancels and ends. False if there is none left. */
  boolean giveUpReserve();

  /** Whether a commit is sure to fail. */
  boolean diskIsFull();
}
