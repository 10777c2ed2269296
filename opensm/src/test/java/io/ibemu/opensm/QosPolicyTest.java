package io.ibemu.opensm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ibemu.core.InputException;
import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.mad.Codes;
import io.ibemu.core.subnet.PathRecord;
import io.ibemu.core.subnet.Service;
import io.ibemu.core.testing.Prerequisites;
import io.ibemu.core.topology.Port;
import io.ibemu.core.topology.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dibemu.policies=N} compares more random policies with the installed OpenSM. */
class QosPolicyTest {
    /** With the MTU that ibsim's ports have. */
    private static final Topology STAR =
            Fabrics.generated("star:hosts=3,adapters=2").edit().mtuCap(2048).build();

    private static final List<Port> PORTS = Fabrics.adapterPorts(STAR);
    private static final String SOUND = "qos-ulps\ndefault : 3\nend-qos-ulps\n";
    private static final int QUERIES = 16;

    private Notes notes = new Notes();

    @TempDir
    Path folder;

    @BeforeProperty
    void makeFolder() throws IOException {
        folder = Files.createTempDirectory("policy");
    }

    @AfterProperty
    void removeFolder() throws IOException {
        for (String name : List.of("policy", "partitions", "")) {
            Files.deleteIfExists(folder.resolve(name));
        }
    }

    /** {@code @1} stands for the GUID of port 1. */
    private String file(String name, String text) {
        String filled = text;
        for (int port = 0; port < PORTS.size(); port++) {
            filled = filled.replace("@" + port, "0x%x".formatted(PORTS.get(port).guid()));
        }
        return Fabrics.write(folder.resolve(name), filled).toString();
    }

    private SubnetManager start(String policy) {
        return start(policy, RandomPolicy.PARTITIONS);
    }

    private SubnetManager start(String policy, String partitions) {
        notes = new Notes();
        Options options = Fabrics.options(
                "qos=TRUE",
                "qos_sl2vl=0,1,2,3,4,5,6,7,0,15,2,3,4,5,6,7",
                "partition_config_file=" + file("partitions", partitions),
                "qos_policy_file=" + file("policy", policy));
        return SubnetManager.start(STAR, options, Revision.CURRENT, notes);
    }

    private static Optional<PathRecord> path(SubnetManager sm, int from, int to, PathFilter filter) {
        return sm.path(sm.lid(PORTS.get(from)), sm.lid(PORTS.get(to)), filter);
    }

    @Test
    void aLevelSetsEveryFieldButOnlyLowersTheMtuAndTheRate() {
        SubnetManager sm = start("""
                qos-ulps
                    any, target-port-guid @2 : 6
                    default : 7
                end-qos-ulps
                port-groups
                    port-group
                        name: Storage
                        port-name: "node1 HCA-1/P1"
                    end-port-group
                end-port-groups
                qos-levels
                    qos-level
                        name: DEFAULT
                        sl: 4
                        mtu-limit: 5
                        rate-limit: 17
                    end-qos-level
                    qos-level
                        name: slow
                        sl: 5
                        mtu-limit: 3
                        rate-limit: 3
                        packet-life: 9
                        pkey: 0x8100-0x8200
                    end-qos-level
                end-qos-levels
                qos-match-rules
                    qos-match-rule
                        destination: storage
                        qos-class: 9-7
                        qos-level-name: slow
                    end-qos-match-rule
                end-qos-match-rules
                """);
        int one = sm.lid(PORTS.get(1));
        int two = sm.lid(PORTS.get(2));
        PathFilter classed = PathFilter.ANY.withQosClass(8);
        assertThat(sm.path(one, two, classed)).contains(new PathRecord(one, two, 1024, 10, 5, 0x102, 9));
        assertThat(sm.multiPaths(List.of(PORTS.get(1)), List.of(PORTS.get(2)), classed, 1))
                .containsExactly(new PathRecord(one, two, 1024, 10, 5, 0x102, 9));
        assertThat(sm.path(two, one, classed)).contains(new PathRecord(two, one, 2048, 100, 4, 0x8102, 18));
        assertThat(sm.path(one, two, PathFilter.ANY)).map(PathRecord::sl).contains(6);
        assertThat(sm.path(one, two, classed.withPkey(0xFFFF))).isEmpty();
        assertThat(sm.path(one, two, classed.withSl(4))).isEmpty();
        assertThat(sm.policySlMask()).isEqualTo(0b111_0000);
        assertThat(notes.list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            iser                                 | 3260  | 5
            iser                                 | 4420  | 3
            rds                                  | 18634 | 5
            rds, port-num 4000-5000              | 4420  | 5
            sdp, port-num 4420                   | 4420  | 3
            any, service-id 0x1061144            | 4420  | 5
            IPoIB                                | 4420  | 5
            ipoib, pkey 0x102                    | 4420  | 3
            srp, target-port-guid @2             | 4420  | 5
            any, source-port-guid @2             | 4420  | 3
            any, source-target-port-guid @2      | 4420  | 3
            any, source-target-port-guid @1, @2  | 4420  | 5
            """)
    void aConnectionOfRdmaCmMatchesByItsPortItsPartitionOrItsEnds(String rule, int port, int sl) {
        SubnetManager sm = start("qos-ulps\ndefault\t:\t3\n" + rule + " : 5\nend-qos-ulps\n");
        assertThat(sm.path(sm.lid(PORTS.get(1)), sm.lid(PORTS.get(2)), 0xFFFF, Service.ofTcp(port)))
                .map(PathRecord::sl)
                .contains(sl);
    }

    @Test
    void aDroppedSlLeavesNoPathButForThoseWhoDoNotAskAndGroupsKeepTheirSl() {
        SubnetManager sm = start("qos-ulps\ndefault : 0\nipoib : 9\nend-qos-ulps\n");
        assertThat(sm.path(1, 2, 0xFFFF)).isEmpty();
        assertThat(sm.pathWithoutPolicy(1, 2, 0xFFFF)).map(PathRecord::sl).contains(1);
        assertThat(sm.broadcastGroups()).extracting(BroadcastGroup::sl).containsExactly(1, 2);
    }

    /** Files that OpenSM gives up, with the line and the advice of the note. */
    static Stream<Arguments> faults() {
        String level = SOUND + "qos-levels\nqos-level\nname: a\nsl: 1\n%s\nend-qos-level\nend-qos-levels\n";
        String group = SOUND + "port-groups\nport-group\n%s\nend-port-group\nend-port-groups\n";
        return Stream.of(
                Arguments.of(SOUND.replace("\n", "\r\n"), ":1", "dos2unix"),
                Arguments.of(SOUND.replace("3", "3\r"), ":2", "dos2unix"),
                Arguments.of("\uFEFF" + SOUND, ":1", "byte order mark"),
                Arguments.of(SOUND + "# the end", ":4", "no line feed"),
                Arguments.of(SOUND.replace("qos-", "QoS-"), ":1", "did you mean 'qos-ulps'?"),
                Arguments.of(SOUND.replace("3", "16"), ":2", "from 0 to 15"),
                Arguments.of(SOUND.replace("default", "iser"), "", "no default"),
                Arguments.of(SOUND.replace("end-qos-ulps\n", ""), ":1", "add end-qos-ulps"),
                Arguments.of(SOUND.replace("3", "3\nipoib, pkey 5 : 1"), ":3", "fewer than two full members"),
                Arguments.of(level.formatted("mtu-limit: 2048"), ":8", "4 for 2048"),
                Arguments.of(level.formatted("MTU-limit: 4"), ":8", "did you mean 'mtu-limit:'?"),
                Arguments.of(level.formatted("sl: 2"), ":8", "a second 'sl:'"),
                Arguments.of(group.formatted("name: my-port-group"), ":6", "double quotes"),
                Arguments.of(group.formatted("name: a\nport-guid: 0002c9030001"), ":7", "needs its 0x"),
                Arguments.of(group.formatted("name: a\nport-name: node1"), ":7", "names no port"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void afterAFaultNoPolicyActs(String text, String line, String advice) {
        assertThat(path(start(text), 0, 5, PathFilter.ANY)).map(PathRecord::sl).contains(1);
        assertThat(notes.list()).singleElement().asString().contains("policy" + line + ": OpenSM gives up", advice);
    }

    @Test
    void whatOpenSmPassesOverInSilenceGetsANote() {
        String policy = SOUND + """
                port-groups
                port-group
                name: a
                port-name: node1 HCA-1/P1
                port-guid: 0100
                end-port-group
                end-port-groups
                """;
        assertThat(start(policy).policySlMask()).isEqualTo(1 << 3);
        assertThat(String.join("\n", notes.list()))
                .contains("write \"node1 HCA-1/P1\"", "octal, so it is 64", "no port has the GUID 0x0000000000000040");
    }

    @Test
    void anSlThatNoPacketCanHaveIsAnError() {
        SubnetManager sm = start("qos-levels\nqos-level\nname: DEFAULT\nsl: 16\nend-qos-level\nend-qos-levels\n");
        assertThatThrownBy(sm::requireModelledTraffic)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("policy:4: sl: 16 is out of range");
    }

    @Property(tries = 60)
    void aPolicyGivesOnlyItsOwnSlsAndNeverMoreThanTheRouteCarries(@ForAll long seed) {
        RandomPolicy random = new RandomPolicy(seed, PORTS);
        SubnetManager sm = start(random.text());
        assertThat(sm.policySlMask()).as("%s", notes.list()).isNotZero();
        for (int query = 0; query < QUERIES; query++) {
            int slid = sm.lid(random.port());
            int dlid = sm.lid(random.port());
            sm.path(slid, dlid, random.query()).ifPresent(path -> {
                PathRecord route = sm.pathWithoutPolicy(slid, dlid, path.pkey()).orElseThrow();
                assertThat(sm.policySlMask() >> path.sl() & 1).isOne();
                assertThat(path.mtuBytes()).isLessThanOrEqualTo(route.mtuBytes());
                // OpenSM puts 120 Gb/s below 100.
                assertThat(path.rateGbps() == 120 ? 0 : path.rateGbps()).isLessThanOrEqualTo(route.rateGbps());
            });
        }
    }

    @Property(tries = 200)
    void aDamagedPolicyActsOrSaysWhyNot(@ForAll long seed) {
        RandomPolicy random = new RandomPolicy(seed, PORTS);
        try {
            assertThat(start(random.damaged(random.text())).policySlMask() == 0)
                    .isEqualTo(notes.list().toString().contains("gives up"));
        } catch (InputException e) {
            assertThat(e).hasMessageContaining("is out of range");
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("ibemu.policies", 6));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void openSmAnswersAlikeUnderARandomPolicy(long seed) {
        RandomPolicy random = new RandomPolicy(seed, PORTS);
        String text = seed % 3 == 2 ? random.damaged(random.text()) : random.text();
        compare(start(text), random, QUERIES);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("faults")
    void openSmGivesUpTheSameFiles(String text) {
        compare(start(text), new RandomPolicy(0, PORTS.subList(5, 6)), 1);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"qos-policy-full.conf", "qos-policy-ulps.conf"})
    void openSmAnswersAlikeUnderThePoliciesOfItsManual(String name) {
        String text = Fabrics.read(Prerequisites.shared("public/opensm-conf/" + name));
        SubnetManager sm = start(text, RandomPolicy.PARTITIONS + "one=1 : ALL=full;\nPart1=0x1234 : ALL=full;\n");
        assertThat(sm.policySlMask()).as("%s", notes.list()).isNotZero();
        compare(sm, new RandomPolicy(1, PORTS), QUERIES);
    }

    private void compare(SubnetManager sm, RandomPolicy random, int queries) {
        StringBuilder commands = new StringBuilder();
        List<String> ours = new ArrayList<>();
        for (int query = 0; query < queries; query++) {
            int slid = sm.lid(random.port());
            int dlid = sm.lid(random.port());
            PathFilter filter = query == 0 ? PathFilter.ANY : random.query();
            String flags = "--slid " + slid + " --dlid " + dlid + flag("--service_id", filter.serviceId())
                    + flag("--pkey", filter.pkey()) + flag("--sl", filter.sl())
                    + flag("--qos_class", filter.qosClass()) + (filter.reversible() ? " --reversible 1" : "");
            commands.append("echo = '" + flags + "' $(ibsim-run saquery PR " + flags
                    + " | sed -n 's/^\\s*\\(pkey\\|sl\\|mtu\\|rate\\|pkt_life\\)\\.\\.*//p')\n");
            ours.add("= " + flags
                    + sm.path(slid, dlid, filter).map(QosPolicyTest::fields).orElse(""));
        }
        commands.append(
                "echo = $(ibsim-run saquery -g | grep -A5 'ff12:401b:ffff::ffff:ffff' | sed -n 's/.*SL\\.*//p')");
        ours.add("= 0x%X".formatted(sm.broadcastGroups().get(0).sl()));
        String answers = new RealOpenSm(folder, STAR, sm.options()).ask(commands.toString());
        assertThat(String.join("\n", ours))
                .as(Fabrics.read(folder.resolve("policy")))
                .isEqualTo(answers.lines().filter(line -> line.startsWith("=")).collect(Collectors.joining("\n")));
    }

    private static String flag(String name, @Nullable Number value) {
        return value == null ? "" : " %s 0x%x".formatted(name, value.longValue());
    }

    private static String fields(PathRecord path) {
        int exactly = 0x80;
        return " 0x%X 0x%X 0x%X 0x%X 0x%X"
                .formatted(
                        path.pkey(),
                        path.sl(),
                        exactly | Codes.mtuCode(path.mtuBytes()),
                        exactly | Codes.rateCode(path.rateGbps()),
                        exactly | path.packetLife());
    }
}
