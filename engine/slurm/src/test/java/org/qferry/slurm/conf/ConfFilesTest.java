package org.qferry.slurm.conf;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfFilesTest {
  private static String edited(ConfFiles files) {
    return String.join("", files.edited().values());
  }

  @Test
  void anEditKeepsCommentsSpellingAndLineEnds() throws IOException {
    ConfFiles files =
        ConfFiles.of(
            "# ours\r\npartitionname=a  maxtime=5 \\\r\n  State=DOWN  # why\r\nPartitionName=b");
    files.set(ConfFiles.PARTITION, "a", "MaxTime", "7", "");
    files.set(ConfFiles.PARTITION, "a", "State", "", "UP");
    files.set(ConfFiles.PARTITION, "b", "AllowGroups", "x #y", "");
    files.setForCluster("PrivateData", "jobs");
    assertThat(edited(files))
        .isEqualTo(
            "# ours\r\npartitionname=a  maxtime=7 \\\r\n  # why\r\nPartitionName=b AllowGroups=\"x \\#y\"\r\nPrivateData=jobs\r\n");
  }

  @Test
  void aNodeGetsALineOfItsOwnWithItsOwnAddress() throws IOException {
    ConfFiles files =
        ConfFiles.of("NodeName=n[1-4] NodeAddr=ib[11-14] Port=7001-7004 Feature=a # rack\n");
    files.set(ConfFiles.NODE, "n2", "Features", "a,b", "");
    assertThat(edited(files))
        .isEqualTo(
            """
            NodeName=n1 NodeAddr=ib11 Port=7001 Feature=a
            NodeName=n2 NodeAddr=ib12 Port=7002 Feature=a,b
            NodeName=n[3-4] NodeAddr=ib[13-14] Port=[7003-7004] Feature=a # rack
            """);
  }

  @Test
  void aKeyThatADefaultLineSetsIsOverriddenToUnsetIt() throws IOException {
    ConfFiles files =
        ConfFiles.of(
            "PartitionName=DEFAULT State=DOWN\nPartitionName=a\nDownNodes=n[1-2] Reason=\"x y\"\n");
    files.set(ConfFiles.PARTITION, "a", "State", "", "UP");
    files.removeFromDownNodes("n1");
    assertThat(edited(files))
        .isEqualTo(
            "PartitionName=DEFAULT State=DOWN\nPartitionName=a State=UP\nDownNodes=n2 Reason=\"x y\"\n");
  }

  @Test
  void anIncludedFileIsEditedWhereItIs() throws IOException {
    Map<String, String> disk =
        Map.of("slurm.conf", "Include parts\n", "parts", "PartitionName=a\nPartitionName=b\n");
    ConfFiles files =
        new ConfFiles(
            Path.of("slurm.conf"),
            new ConfFiles.Loader() {
              @Override
              public String read(Path file) {
                return disk.get(file.toString());
              }

              @Override
              public List<Path> included(String pattern) {
                return List.of(Path.of(pattern));
              }
            });
    files.remove(ConfFiles.PARTITION, "a");
    assertThat(files.edited()).isEqualTo(Map.of(Path.of("parts"), "PartitionName=b\n"));
  }
}
