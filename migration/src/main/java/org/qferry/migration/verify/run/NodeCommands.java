package org.qferry.migration.verify.run;

/**
 * What a job needs on its node in order to call qferry's commands.
 *
 * @param path the folders of the commands, as a job gets them
 * @param settings of the server that those commands start on the node
 */
public record NodeCommands(String path, String settings) {}
