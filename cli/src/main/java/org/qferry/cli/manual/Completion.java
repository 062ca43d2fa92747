package org.qferry.cli.manual;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.qferry.shims.CommandFamily;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Bash completion. */
public final class Completion {
  private Completion() {}

  public static String own(CommandLine qferry) {
    return AutoComplete.bash("qferry", qferry);
  }

  /** Options that work, once a dash is typed; otherwise files. It never calls the server. */
  public static String of(CommandFamily family) {
    String function = "_qferry_" + family;
    List<CommandPage> pages =
        CommandPage.of(family).stream().filter(page -> !page.entries().isEmpty()).toList();
    return """
        %1$s() {
            local options
            COMPREPLY=()
            [[ $2 == -* ]] || return 0
            case ${1##*/} in
        %2$s    esac
            mapfile -t COMPREPLY < <(compgen -W "${options-}" -- "$2")
        }
        complete -o bashdefault -o default -F %1$s %3$s
        """
        .formatted(
            function,
            pages.stream()
                .map(
                    page ->
                        "        %s) options='%s' ;;\n"
                            .formatted(
                                page.name(), String.join(" ", page.spellings(page.described()))))
                .collect(joining()),
            pages.stream().map(CommandPage::name).collect(joining(" ")));
  }
}
