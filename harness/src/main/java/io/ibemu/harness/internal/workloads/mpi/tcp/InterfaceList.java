package io.ibemu.harness.internal.workloads.mpi.tcp;

import io.ibemu.core.InputException;
import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.mpi.library.NameList;
import io.ibemu.harness.internal.workloads.mpi.library.Variables;
import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A variable that names the interfaces for a rank's sockets, or those to leave out. Hosts have only IPoIB here.
 *
 * @param spreads whether the library uses all that it may, and not only the first
 */
record InterfaceList(NameList list, boolean spreads) {
    /** What may be an IPoIB interface: {@code ib0}, {@code ibs1}, {@code opa0}, or a subnet. */
    private static final Pattern IPOIB = Pattern.compile("(ib|opa|hfi)[\\w-]*+|[\\d.]++/[\\d.]++");

    private static final Pattern LOOPBACK = Pattern.compile("lo|127\\..*");

    /** Intel MPI's word for all of them. */
    private static final String ANY = "ib";

    InterfaceList {
        for (String name : list.excludes() ? List.<String>of() : list.names()) {
            if (!IPOIB.matcher(name).matches() && !LOOPBACK.matcher(name).matches()) {
                throw Variables.refusal(
                        list.source(),
                        "names " + name + ", and Ethernet, bonds and child interfaces are not modelled;"
                                + " name an IPoIB interface such as ib0");
            }
        }
    }

    /** Whether it says that the job's traffic takes IPoIB. Otherwise a real host might take Ethernet. */
    boolean namesIpoib() {
        return !list.excludes() && list.names().stream().anyMatch(name -> Character.isLetter(name.charAt(0)));
    }

    boolean allows(IbDevice device) {
        List<Port> ports = IpoibModule.portsOf(device.host().topologyHost());
        boolean isNamed = list.names().contains(nameOf(device)) || list.names().contains(ANY);
        // Where there is one port, it is the one that is asked for, whatever the site calls it.
        boolean isOnly = ports.size() == 1 && list.names().stream().anyMatch(InterfaceList::mayBeIpoib);
        return list.excludes() ? !isNamed : isNamed || isOnly;
    }

    /** The one to use of a rank's ports. */
    IbDevice among(List<IbDevice> devices) {
        List<IbDevice> allowed = devices.stream().filter(this::allows).toList();
        if (allowed.size() == 1 || (!allowed.isEmpty() && !spreads)) {
            return allowed.get(0);
        }
        String host = devices.get(0).machine().name();
        String names = (allowed.isEmpty() ? devices : allowed)
                .stream().map(InterfaceList::nameOf).collect(Collectors.joining(", "));
        throw allowed.isEmpty()
                ? Variables.refusal(
                        list.source(), "leaves a rank on " + host + " no IPoIB interface; it may use " + names)
                : new InputException(
                        list.source().origin(),
                        "a rank on " + host + " would spread its messages over " + names
                                + ", which is not modelled for TCP; leave it one with "
                                + list.source().key());
    }

    private static boolean mayBeIpoib(String name) {
        return !LOOPBACK.matcher(name).matches();
    }

    private static String nameOf(IbDevice device) {
        return "ib" + IpoibModule.portsOf(device.host().topologyHost()).indexOf(device.port());
    }
}
