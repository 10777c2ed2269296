package io.ibemu.harness.internal.workloads.ping;

import io.ibemu.harness.internal.input.command.ToolOptions;

/** Every option of ping. They stand apart from the tool, which every run with a command loads. */
final class PingSyntax {
    static final ToolOptions OPTIONS = ToolOptions.of(
                    "-c=", "-i=", "-s=", "-W=", "-w=", "-l=", "-I=", "-M=", "-t=", "-f", "-A", "-U", "-q", "-n", "-4")
            .ignoring(
                    "-3", "-a", "-B", "-C", "-d", "-D", "-H", "-j", "-L", "-O", "-r", "-v", "-e=", "-m=", "-p=", "-Q=",
                    "-S=")
            .refusing("needs IPv6, which is not modelled; remove it", "-6", "-F=", "-N=")
            .refusing("needs IP options, which are not modelled; remove it", "-R", "-T=")
            .refusing("is for pinging a broadcast address, which is not modelled; list the hosts in 'to'", "-b")
            .refusing("only prints a text; remove it", "-h", "-V")
            .replacing("-f", "-i");

    private PingSyntax() {}
}
