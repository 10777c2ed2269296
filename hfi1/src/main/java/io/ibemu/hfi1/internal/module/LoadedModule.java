package io.ibemu.hfi1.internal.module;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.module.Mechanism;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.Revisions;
import io.ibemu.core.kapi.wire.EndPort;
import io.ibemu.hfi1.PioAllocation;
import io.ibemu.hfi1.internal.config.ChipSize;
import io.ibemu.hfi1.internal.config.Parameters;
import io.ibemu.hfi1.internal.config.PioLayout;
import io.ibemu.hfi1.internal.driver.Hfi;
import io.ibemu.hfi1.internal.selection.EngineChooser;
import io.ibemu.hfi1.internal.user.UserContexts;
import io.ibemu.hfi1.internal.verbs.SoftwareProvider;
import io.ibemu.verbs.kapi.device.IbDevice;
import io.ibemu.verbs.kapi.device.IbHost;
import io.ibemu.verbs.kapi.provider.Adapter;
import io.ibemu.verbs.kapi.provider.Pcie;
import io.ibemu.verbs.kapi.provider.Provider;
import org.agrona.collections.Int2ObjectHashMap;

/** The module on one host: its parameters, its engine selection, and the ports that it drives. It belongs to the host loop. */
public final class LoadedModule {
    /** An open port: the driver's state, and the way in for processes. */
    public record OpenPort(Hfi hfi, UserContexts contexts) {}

    private final Revision pioRevision;
    private final Parameters parameters;
    private final PioLayout layout;
    private final EngineChooser chooser;
    private final Int2ObjectHashMap<OpenPort> ports = new Int2ObjectHashMap<>();

    LoadedModule(IbHost host) {
        ModuleParameters given = host.settings().parameters();
        Revisions revisions = host.settings().revisions();
        int cores = host.machine().cores();
        pioRevision = revisions.of(Mechanism.PIO_CREDITS);
        parameters = new Parameters(given, cores, pioRevision, host.notes());
        layout = new PioLayout(pioRevision, parameters, given, host.notes());
        chooser = new EngineChooser(given, revisions.of(Mechanism.SDMA_DLID), parameters.engines, cores, host.notes());
        if (layout.demand().contexts(PioAllocation.ContextType.VL15) == 0) {
            int most = layout.demand().mostUserContexts();
            throw new InputException(
                    given.find("hfi1", "num_user_contexts")
                            .map(ModuleParameters.Setting::origin)
                            .orElse(Origin.NONE),
                    "hfi1 on " + host.machine().name() + " has no send context left for VL15, where the patched kernel"
                            + " panicked: the chip has " + ChipSize.CONTEXTS + "; put 'options hfi1 "
                            + (most > 0 ? "num_user_contexts=" + most : "krcvqs=2") + "' in modprobe.d");
        }
    }

    /** The driver's state for a port, whose adapter must be one of this module's. */
    public static OpenPort open(IbDevice device) {
        OpenPort open = device.host()
                .module(LoadedModule.class, LoadedModule::new)
                .ports
                .get(device.port().index());
        if (open == null) {
            throw new IllegalArgumentException(device.port() + " is not on an Omni-Path adapter");
        }
        return open;
    }

    Adapter probe(Adapter.Slot slot) {
        Pcie pcie = new Pcie(slot);
        slot.machine().register(pcie);
        return new Adapter() {
            @Override
            public Provider open(EndPort end) {
                Hfi hfi = new Hfi(slot, end, pcie, parameters, layout, chooser);
                ports.put(
                        end.port().index(),
                        new OpenPort(
                                hfi,
                                new UserContexts(hfi, () -> slot.host().sa().pkeys(end.port()))));
                return new SoftwareProvider(hfi, pioRevision, slot.host().notes());
            }

            @Override
            public Pcie pcie() {
                return pcie;
            }
        };
    }
}
