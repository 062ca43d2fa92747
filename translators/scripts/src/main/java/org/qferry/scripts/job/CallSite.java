package org.qferry.scripts.job;

import org.qferry.scripts.text.Script;

/**
 * The script in which a job's call stands.
 *
 * @param makesScriptAtCall the job's script is made by the call itself, as with a here-document
 */
public record CallSite(Script script, boolean makesScriptAtCall) {}
