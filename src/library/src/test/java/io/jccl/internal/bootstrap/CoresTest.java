package io.jccl.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.TuningInputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoresTest {
    @TempDir
    Path root;

    @Test
    void ranksCompeteForTheirCoresAndForTheQuotasThatTheyShare() {
        assertThat(crowding(16, rank -> new Cores("m", cores(0, 64), 4, Map.of("pod" + rank, 4.0))))
                .containsOnly(0.25);
        assertThat(crowding(8, rank -> new Cores("m", cores(rank, rank + 1), 1, Map.of("box", 2.0))))
                .containsOnly(4);
        assertThat(crowding(8, _ -> new Cores("m", cores(0, 64), 2, Map.of("box", 2.0))))
                .containsOnly(4);
        assertThat(crowding(8, rank -> new Cores("m" + rank, cores(0, 64), 2, Map.of("box", 2.0))))
                .containsOnly(0.5);
        assertThat(crowding(8, rank -> new Cores("m", cores(0, 64), 2, Map.of("task" + rank, 2.0, "job", 4.0))))
                .containsOnly(2);
        assertThat(crowding(8, rank -> new Cores("m", cores(0, 2), 2, Map.of("pod" + rank, 4.0))))
                .containsOnly(4);
        assertThat(crowding(2, _ -> new Cores("m", cores(0, 64), 1, Map.of()))).containsOnly(1);
    }

    @Test
    void quotasReachThePeers() {
        Settings settings = Settings.defaults();
        List<String> agreed =
                PeerInfo.ofThisRank(settings, TuningInputs.load(settings), 1, 0).agreed();
        Cores cores = new Cores("m", cores(2, 9), 2, Map.of("task", 1.5, "job", 4.0));
        PeerInfo info = new PeerInfo("host", cores, new SharedHeap.Handle(1, 2, "heap"), 3, agreed);
        assertThat(PeerInfo.fromBytes(info.toBytes())).isEqualTo(info);
    }

    @Test
    void version2HasALimitAtAnyLevel() throws IOException {
        write("proc/self/cgroup", "0::/job/step/task");
        write("proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
        write("sys/fs/cgroup/job/cpu.max", "400000 100000");
        write("sys/fs/cgroup/job/memory.max", "1073741824");
        write("sys/fs/cgroup/job/step/cpu.max", "max 100000");
        write("sys/fs/cgroup/job/step/memory.max", "max");
        write("sys/fs/cgroup/job/step/task/cpu.max", "75000 50000");
        assertThat(new Cgroups(root.toString()).cpuQuotas().values()).containsExactlyInAnyOrder(4.0, 1.5);
        assertThat(new Cgroups(root.toString()).memoryLimits().values()).containsExactly(1L << 30);
    }

    @Test
    void version1IsFoundBesideVersion2AndUnderAContainersMount() throws IOException {
        write("proc/self/cgroup", "5:memory:/docker/a\n4:cpuset:/\n3:cpu,cpuacct:/docker/a/rank\n0::/");
        write("proc/self/mountinfo", """
                29 20 0:25 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw
                30 20 0:26 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset
                31 20 0:27 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct
                32 20 0:28 /docker/a /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory""");
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000");
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
        write("sys/fs/cgroup/cpu,cpuacct/rank/cpu.cfs_quota_us", "-1");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
        assertThat(new Cgroups(root.toString()).cpuQuotas().values()).containsExactly(2.0);
        assertThat(new Cgroups(root.toString()).memoryLimits()).isEmpty();
    }

    @Test
    void podsThatAllCallTheirGroupTheRootAreToldApart() throws IOException {
        for (String pod : List.of("a", "b")) {
            write(pod + "/proc/self/cgroup", "0::/");
            write(pod + "/proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup rw");
            write(pod + "/sys/fs/cgroup/cpu.max", "400000 100000");
        }
        Files.createSymbolicLink(root.resolve("alsoA"), root.resolve("a"));
        assertThat(new Cgroups(root + "/a").cpuQuotas())
                .isEqualTo(new Cgroups(root + "/alsoA").cpuQuotas())
                .isNotEqualTo(new Cgroups(root + "/b").cpuQuotas());
        assertThat(new Cgroups(root + "/none").cpuQuotas()).isEmpty();
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    private static double[] crowding(int ranks, IntFunction<Cores> ofRank) {
        return Cores.ranksPerCore(IntStream.range(0, ranks).mapToObj(ofRank).toList());
    }

    private static BitSet cores(int from, int to) {
        BitSet cores = new BitSet();
        cores.set(from, to);
        return cores;
    }
}
