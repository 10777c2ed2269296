package io.ibemu.harness.internal.cluster.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ibemu.core.topology.LinkRate;
import io.ibemu.core.topology.LinkSpeed;
import io.ibemu.core.topology.Topologies;
import io.ibemu.core.topology.Topology;
import io.ibemu.opensm.Options;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The installed tools may be older than XDR, so this looks at the codes. */
class XdrTest {
    @Test
    void portInfoAndPathRecordsHaveTheCodesOfRdmaCore(@TempDir Path folder) throws Exception {
        Topology star = Topologies.generate("star:hosts=2", new LinkRate(4, LinkSpeed.XDR));
        try (Served served = new Served(star, Options.defaults())) {
            // Bytes 56 to 63: XDR active, supported and enabled; CapabilityMask2; the speeds up to NDR.
            assertThat(served.run(folder, "node0", "smpdump -D 0 0x15")).contains("2900 0000 1c30 8f0f");
            assertThat(served.run(folder, "node0", "saquery -p --src-to-dst 1:3"))
                    .containsPattern("rate\\.+0x97");
        }
    }
}
