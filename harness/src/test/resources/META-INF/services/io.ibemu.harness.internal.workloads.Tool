io.ibemu.harness.internal.workloads.SleepTool
