package io.ibemu.harness.internal.workloads.iperf;

import io.ibemu.harness.internal.input.command.ToolOptions;

/** Every option of iperf3. They stand apart from the tool, which every run with a command loads. */
final class IperfSyntax {
    static final ToolOptions OPTIONS = ToolOptions.of(
                    "-c --client=",
                    "-B --bind=",
                    "--bind-dev=",
                    "-p --port=",
                    "-u --udp",
                    "-R --reverse",
                    "--bidir",
                    "-t --time=",
                    "-n --bytes=",
                    "-k --blockcount=",
                    "-O --omit=",
                    "-P --parallel=",
                    "-l --length=",
                    "-b --bitrate --bandwidth=",
                    "--pacing-timer=",
                    "--fq-rate=",
                    "--no-fq-socket-pacing",
                    "-w --window=",
                    "-C --congestion --linux-congestion=",
                    "-M --set-mss=",
                    "-N --no-delay",
                    "-Z --zerocopy",
                    "--skip-rx-copy",
                    "-A --affinity=",
                    "--dont-fragment",
                    "--connect-timeout=",
                    "--rcv-timeout=",
                    "-4 --version4")
            .ignoring(
                    "-i --interval=",
                    "-f --format=",
                    "-J --json",
                    "--json-stream",
                    "--json-stream-full-output",
                    "-V --verbose",
                    "-d",
                    "--debug=?",
                    "-T --title=",
                    "--extra-data=",
                    "--logfile=",
                    "-I --pidfile=",
                    "--forceflush",
                    "--timestamps=?",
                    "--get-server-output",
                    "-S --tos=",
                    "--dscp=",
                    "--cport=",
                    "--cntl-ka=?",
                    "--udp-counters-64bit",
                    "--repeating-payload",
                    "--username=",
                    "--rsa-public-key-path=")
            .refusing(
                    "is the server's, which starts by itself; give the client's command line",
                    "-s --server",
                    "-D --daemon",
                    "-1 --one-off",
                    "--server-bitrate-limit=",
                    "--server-max-duration=",
                    "--idle-timeout=",
                    "--rsa-private-key-path=",
                    "--authorized-users-path=",
                    "--time-skew-threshold=",
                    "--use-pkcs1-padding")
            .refusing("needs IPv6, which is not modelled; remove it", "-6 --version6", "-L --flowlabel=")
            .refusing(
                    "needs a protocol that is not modelled; use plain TCP, or -u",
                    "--sctp",
                    "--nstreams=",
                    "-X --xbind=",
                    "-m --mptcp")
            .refusing("needs segmentation offloads, which are not modelled; remove it", "--gsro")
            .refusing("measures a disk too, which is not modelled; give the file's size with -n", "-F --file=")
            .refusing("is not modelled; remove it, or use --rcv-timeout with -R", "--snd-timeout=")
            .refusing("only prints a text; remove it", "-h --help", "-v --version")
            .replacing("-t", "-n", "-k")
            .replacing("-n", "-t", "-k")
            .replacing("-k", "-t", "-n")
            .replacing("-R", "--bidir")
            .replacing("--bidir", "-R")
            .replacing("--fq-rate", "--no-fq-socket-pacing");

    private IperfSyntax() {}
}
