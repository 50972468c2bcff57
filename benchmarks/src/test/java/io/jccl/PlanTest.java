package io.jccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jccl.api.DataType;
import io.jccl.api.MismatchException;
import io.jccl.api.Plan;
import io.jccl.api.PlanException;
import io.jccl.api.ReduceOp;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.cli.Main;
import io.jccl.internal.enqueue.CallCompiler;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.plan.parse.Goal;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import io.jccl.support.Case;
import io.jccl.support.Jobs;
import io.jccl.support.Plans;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class PlanTest {
    @TempDir
    Path folder;

    private static String own(String name) throws IOException {
        return Files.readString(Plans.OWN.resolve(name + ".json"));
    }

    private Plan load(String text) throws IOException {
        return Plan.load(Files.writeString(folder.resolve("plan.json"), text));
    }

    private String cli(int status, String... arguments) {
        StringWriter out = new StringWriter();
        assertThat(Main.commandLine(Map.of())
                        .setOut(new PrintWriter(out))
                        .setErr(new PrintWriter(out))
                        .execute(arguments))
                .as(out.toString())
                .isEqualTo(status);
        return out.toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void ownPlansGiveTheRightNumbers(String shm) throws IOException {
        for (Path file : Plans.filesIn(Plans.OWN)) {
            Plan plan = Plan.load(file);
            Jccl.runInThreads(
                    plan.ranks(),
                    Jobs.DEADLINE.with("shm", shm),
                    world -> IntStream.range(0, 6).forEach(seed -> Plans.check(world, plan, seed)));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            halves         | "name": "wait"        | "name": "nop"         | race: rank 0 tb 0 op 2 (rres)
            halves         | "name": "signal"      | "name": "nop"         | deadlock: rank 1 tb 0 op 4 (wait) waits for a signal on memory channel 0 from rank 0, and rank 0 has no more
            halves         | "rres"                | "rers"                | invalid: rank 0 tb 0 op 2: line
            halves         | "index": 1            | "index": 2            | invalid: rank 1 tb 0 op 2 (rres)
            halves         | "connected_to": [1]   | "connected_to": [2]   | invalid: rank 0: line
            halves         | "name": "rres"        | "name": "rres", "reduce_op": "max" | wrong: rank 1 tb 0 op 2 (rres) takes the sum, but rank 0
            halves         | "allreduce"           | "alltoall"            | wrong: rank 0 tb 0 op 2 (rres) leaves rank 0's output chunk 0
            packets        | _buffer": true        | _buffer": false       | race:
            packets        | "name": "ppkt"        | "name": "nop"         | deadlock: rank 1 tb 0 op 2 (upkt) waits for packets
            relay          | "init_value": 0       | "init_value": 1       | race:
            relay          | "unit_size": 64       | "unit_size": 128      | deadlock:
            shared-channel | "channel_ids": [1, 2] | "channel_ids": [0, 2] | deadlock:
            """)
    void aFaultGetsItsVerdict(String plan, String from, String to, String verdict) throws IOException {
        String text = own(plan).replaceFirst(Pattern.quote(from), to);
        assertThatThrownBy(() -> load(text))
                .isInstanceOf(PlanException.class)
                .hasMessageContaining("plan.json: " + verdict);
    }

    /** Every run of the simulation happens to be right: only the order that the signals impose shows the race. */
    @Test
    void oneOfTwoSignalsOnASharedChannelVouchesForNeitherPut() throws IOException {
        String waitsOnce =
                own("shared-channel").replaceFirst("\\{\"name\": \"wait\"[^}]*},\\s*(\\{\"name\": \"copy\")", "$1");
        assertThatThrownBy(() -> load(waitsOnce)).hasMessageContaining("race: ");
    }

    private static String fragment(String top, String rank, String... blocks) {
        return "{name: 'x', collective: 'test', protocol: 'LL', " + top + ", gpus: [{id: 0, scratch_chunks: 8, " + rank
                + ", threadblocks: ["
                + IntStream.range(0, blocks.length)
                        .mapToObj(id -> "{id: " + id + ", ops: [" + blocks[id] + "]}")
                        .collect(Collectors.joining(","))
                + "]}]}";
    }

    private static String move(String name, String to, int index, String more) {
        return "{name: '" + name + "', src_buff: [{type: 'i', index: 0, size: 1}], dst_buff: [{type: '" + to
                + "', index: " + index + ", size: 1}]" + more + "}";
    }

    @Test
    void packetsTakeTwiceTheRoomOfPlainScratchAndNoMore() throws IOException {
        IntFunction<String> packetsAt = index -> fragment(
                "inplace: false",
                "input_chunks: 1, output_chunks: 1",
                move("cpkt", "s", index, ""),
                move("copy", "s", 4, ""),
                move("copy", "s", 5, ""));
        load(packetsAt.apply(0));
        assertThatThrownBy(() -> load(packetsAt.apply(2))).hasMessageContaining("race: ");
    }

    @Test
    void aSemaphoreThatRunsDownIsADeadlock() {
        assertThatThrownBy(() -> load(fragment(
                        "inplace: false",
                        "input_chunks: 1, output_chunks: 1, semaphores: [{init_value: 9}]",
                        "{name: 'sem_acquire', semaphore_ids: [0]}")))
                .hasMessageContaining("deadlock: rank 0 tb 0 op 0");
    }

    @Test
    void aFragmentThatFillsHalfAChunkIsProvedButNotRun() throws IOException {
        Plan plan = load(fragment(
                "inplace: false",
                "input_chunks: 1, output_chunks: 1",
                move("copy", "o", 0, ", tbg_info: {tb_id: 1, tbg_size: 2}")));
        Jobs.run(
                1,
                world -> assertThatThrownBy(() -> world.execute(plan, Span.of(new int[8]), Span.of(new int[8])))
                        .hasMessageContaining("verified but not run"));
    }

    @Test
    void filesAsPeopleSaveThemLoadTheSame() throws IOException {
        String text = own("halves");
        long fingerprint = ((ProvedPlan) load(text)).fingerprint();
        for (String variant : List.of(
                "\uFEFF" + text.replace("\n", "\r\n"),
                text.replace("\"gpus\"", "// ranks\n\"GPUs\"").replace("rres", "RRES"),
                text.replace("]\n", "],\n").replaceFirst("\\{", "{/* x */ \"note\": {\"a\": null}, \"note\": 1,"),
                text.replace("\"size\": 1", "\"size\": 1.0").replace("true", "\"True\""))) {
            assertThat(((ProvedPlan) load(variant)).fingerprint()).isEqualTo(fingerprint);
        }
        assertThat(Plan.load(Files.writeString(folder.resolve("wide.json"), text, Charset.forName("UTF-16")))
                        .name())
                .isEqualTo("halves");
        assertThatThrownBy(() -> load(text.substring(0, 300))).hasMessageContainingAll("invalid: line ", "cut off");
        assertThatThrownBy(() -> load(text.replace("\"inplace\": true", "\"inplace\": true, \"InPlace\": false")))
                .hasMessageContaining("given twice");
    }

    @Test
    void limitsAreRefusedByName() throws IOException {
        Map<String, String> complaints = Map.of(
                "[".repeat(100_000),
                "levels of nesting",
                " ".repeat(17 << 20),
                "16 MiB",
                "[" + "0,".repeat(3_000_000) + "0]",
                "values",
                "{\"gpus\": [" + "{},".repeat(300) + "]}",
                "1 to 256",
                own("halves").replace("\"scratch_chunks\": 0", "\"scratch_chunks\": 1e9"),
                "65536",
                own("relay")
                        .replaceFirst("\"unit_size\": 64", "\"unit_size\": 1e9")
                        .replace("\"unit_size\": 64", "\"unit_size\": 1")
                        .replace("\"sendrecv\"", "\"test\", \"min_message_size\": 1e9"),
                "too large");
        complaints.forEach((text, complaint) -> assertThatThrownBy(() -> load(text))
                .isInstanceOf(PlanException.class)
                .hasMessageContaining(complaint));
    }

    @Test
    void mutationsOnlyEverGiveAVerdict() throws IOException {
        List<String> words = List.of(
                "0",
                "1",
                "2",
                "3",
                "-1",
                "65536",
                "1e30",
                "null",
                "[]",
                "{}",
                "\"i\"",
                "\"o\"",
                "\"s\"",
                "\"port\"",
                "\"wait\"",
                "\"signal\"",
                "\"put\"",
                "\"get\"",
                "\"re\"",
                "\"nop\"",
                "true",
                "false",
                "");
        SplittableRandom random = new SplittableRandom(6);
        int accepted = 0;
        for (int round = 0; round < 1500; round++) {
            StringBuilder text = new StringBuilder(Files.readString(Case.pick(Plans.filesIn(Plans.OWN), random)));
            java.util.regex.MatchResult value = Case.pick(
                    Pattern.compile("(?<=: |\\[)(\\d+|\"\\w+\"|true|false)")
                            .matcher(text)
                            .results()
                            .toList(),
                    random);
            try {
                Plan plan = load(text.replace(value.start(), value.end(), Case.pick(words, random))
                        .toString());
                if (((ProvedPlan) plan).goal() != Goal.NONE && accepted++ % 4 == 0) {
                    Jobs.run(plan.ranks(), world -> Plans.check(world, plan, 1));
                }
            } catch (PlanException verdict) {
                assertThat(verdict.getMessage())
                        .containsPattern("plan.json: (invalid|deadlock|race|wrong): ")
                        .doesNotContain("\n");
            }
        }
        assertThat(accepted).isBetween(20, 750);
    }

    @Test
    void aCallThatDoesNotFitIsRefused() {
        Plan plan = Plan.load(Plans.OWN.resolve("halves.json"));
        Span data = Span.of(new float[104]);
        Jobs.run(
                1,
                world -> assertThatThrownBy(() -> world.execute(plan, data, data))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("for 2 ranks"));
        Jobs.run(2, world -> {
            assertThatThrownBy(() -> world.execute(plan, data.slice(0, 100), data.slice(0, 100)))
                    .hasMessageContainingAll("96 and 96 elements", "104 and 104 elements");
            assertThatThrownBy(() -> world.execute(plan, data, Span.of(new float[104])))
                    .hasMessageContaining("works in place");
        });
    }

    @Test
    void ranksMustRunTheSamePlan() throws IOException {
        List<Plan> plans = List.of(load(own("halves")), load(own("halves").replace("\"halves\"", "\"other\"")));
        Jobs.run(2, world -> {
            Span data = Span.of(new float[8]);
            assertThatThrownBy(() -> world.execute(plans.get(world.rank()), data, data))
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("\"halves\"", "\"other\"");
        });
    }

    @Test
    void ordinaryCallsUseThePlansThatFitThem() {
        CallCompiler compiler = new CallCompiler(
                new Layout(Topology.oneHost(2), true, 1),
                0,
                Settings.defaults(),
                ProvedPlan.loadAll(Plans.OWN),
                Tuning.NONE);
        BiFunction<Operator, Integer, String> chosen = (op, count) -> compiler.compile(
                        Signature.of(Collective.ALL_REDUCE, CallOrigin.PLAIN, false, DataType.INT32, op, 0),
                        count,
                        false,
                        op,
                        null)
                .algorithm;
        assertThat(List.of(
                        chosen.apply(Operator.SUM, 64), chosen.apply(Operator.SUM, 65), chosen.apply(Operator.MAX, 64)))
                .containsExactly("plan \"halves\"", "doubling", "doubling");
        Jccl.runInThreads(2, Jobs.DEADLINE.with("plans", Plans.OWN.toString()).with("chunk", "200"), world -> {
            SplittableRandom random = new SplittableRandom(1);
            for (DataType type : DataType.values()) {
                for (Collective collective :
                        List.of(Collective.ALL_REDUCE, Collective.ALL_GATHER, Collective.ALL_TO_ALL)) {
                    new Case(collective, false, type, ReduceOp.SUM, 320, 0, random.nextLong()).check(world);
                }
            }
        });
    }

    @Test
    void verifyPrintsOneLineForEachFileInOrder() {
        String good = Plans.OWN + "//relay.json";
        assertThat(cli(1, "plan", "verify", good, "missing.json", good, "--jobs", "3")
                        .lines())
                .containsExactly(good + ": ok", "missing.json: invalid: there is no such file", good + ": ok");
        cli(0, "plan", "verify", good);
        cli(2, "plan", "verify");
    }

    @Test
    void showCountsBytesAndKeepsANameAsText() throws IOException {
        load(own("halves").replace("\"halves\"", "\"a\\\"]; b -> c\\\\\\n\""));
        String file = folder.resolve("plan.json").toString();
        assertThat(cli(0, "plan", "show", file, "--bytes", "1K")).containsPattern("1 +1 +1024 +1024 +512");
        assertThat(cli(0, "plan", "show", "--dot", file)).contains("label=\"a\\\"]; b -> c\\\\?\";");
    }
}
