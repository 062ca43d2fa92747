package org.qferry.slurm.submit;

import java.nio.file.Path;
import java.util.function.Function;
import org.qferry.model.Dialect;

/**
 * What a job needs in order to call qferry's commands itself.
 *
 * @param directory the server's {@code QFERRY_HOME}
 * @param settings the text of its settings, for a personal server like it on a node
 * @param commandPath the folders of qferry's commands, by the dialect of the job that gets them
 */
public record JobHome(Path directory, String settings, Function<Dialect, String> commandPath) {}
