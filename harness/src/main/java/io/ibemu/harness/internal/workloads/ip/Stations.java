package io.ibemu.harness.internal.workloads.ip;

import io.ibemu.core.topology.Port;
import io.ibemu.harness.internal.workloads.Workload;
import io.ibemu.harness.internal.workloads.WorkloadContext;
import io.ibemu.ipoib.kapi.IpoibModule;
import io.ibemu.ipoib.kapi.net.TcpSettings;
import io.ibemu.verbs.kapi.device.IbDevice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The interfaces of one workload. */
public final class Stations {
    private final WorkloadContext context;
    private final Map<IbDevice, Station> byDevice = new LinkedHashMap<>();
    private int withCarrier;

    public Stations(WorkloadContext context) {
        this.context = context;
    }

    /** A port's interface. Asking for it as the workload is placed has bad settings refused before the run. */
    public Station on(IbDevice device) {
        return byDevice.computeIfAbsent(device, this::newStation);
    }

    /** Goes on once every interface has its carrier. The workload fails if one cannot get it. */
    public void bringUp(Workload workload, Runnable then) {
        Runnable onCarrier = () -> {
            if (++withCarrier == byDevice.size() && !workload.hasEnded()) {
                then.run();
            }
        };
        for (Station station : byDevice.values()) {
            station.net().bringUp(onCarrier, workload::fail);
        }
    }

    List<Port> ports() {
        return byDevice.keySet().stream().map(IbDevice::port).toList();
    }

    int count() {
        return byDevice.size();
    }

    private Station newStation(IbDevice device) {
        if (device.profile().text("adapter.driver").equals("hfi1")) {
            context.notes()
                    .add(
                            "IPoIB on Omni-Path is uncalibrated: it runs the legacy driver, without the several queues of hfi1's accelerated IP, so real hosts do better");
        }
        return new Station(
                IpoibModule.interfaceOf(device),
                TcpSettings.read(device.host().settings().parameters()));
    }
}
