package org.qferry.migration.verify.run;

import java.nio.file.Path;

/**
 * What a job needs on its node in order to call qferry's commands.
 *
 * @param site the old site's files
 * @param path the folders of the commands, as a job gets them
 * @param settings of the server that those commands start on the node
 */
public record NodeCommands(Path site, String path, String settings) {}
