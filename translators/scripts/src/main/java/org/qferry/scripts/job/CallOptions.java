package org.qferry.scripts.job;

import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.Export;
import org.qferry.scripts.header.SbatchOption;

/**
 * What a call must give sbatch, beside what its script's header has.
 *
 * @param environment variables whose values {@code --export} cannot carry
 * @param arguments for the script
 */
public record CallOptions(
    List<SbatchOption> options, List<Export.Named> environment, List<Bytes> arguments) {}
