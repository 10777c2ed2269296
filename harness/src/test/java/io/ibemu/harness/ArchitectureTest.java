package io.ibemu.harness;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.constructors;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaConstructor;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.ibemu.core.kapi.packet.Packet;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@AnalyzeClasses(packages = "io.ibemu", importOptions = ArchitectureTest.ProductOnly.class)
class ArchitectureTest {
    private static final List<String> PIPELINE = List.of("input", "cluster", "workloads", "results", "studies", "cli");

    static final class ProductOnly implements ImportOption {
        @Override
        public boolean includes(Location location) {
            return !location.contains("/test-classes/") && !location.contains("-tests.jar");
        }
    }

    @ArchTest
    static final ArchRule MODULES_DEPEND_DOWNWARDS = layeredArchitecture()
            .consideringOnlyDependenciesInLayers()
            .layer("core")
            .definedBy("io.ibemu.core..")
            .layer("verbs")
            .definedBy("io.ibemu.verbs..")
            .layer("ipoib")
            .definedBy("io.ibemu.ipoib..")
            .layer("hfi1")
            .definedBy("io.ibemu.hfi1..")
            .layer("opensm")
            .definedBy("io.ibemu.opensm..")
            .layer("harness")
            .definedBy("io.ibemu.harness..")
            .whereLayer("verbs")
            .mayOnlyBeAccessedByLayers("ipoib", "hfi1", "harness")
            .whereLayer("ipoib")
            .mayOnlyBeAccessedByLayers("harness")
            .whereLayer("hfi1")
            .mayOnlyBeAccessedByLayers("harness")
            .whereLayer("opensm")
            .mayOnlyBeAccessedByLayers("harness")
            .whereLayer("harness")
            .mayNotBeAccessedByAnyLayer();

    @ArchTest
    static final ArchRule MODULES_MEET_AT_THEIR_DOORS = noClasses()
            .should(use(
                    "another module's internal package",
                    (user, used) -> isIn(used, "internal") && !module(used).equals(module(user))))
            .because("only public and kapi packages are doors");

    @ArchTest
    static final ArchRule THE_PUBLIC_API_SHOWS_ONLY_ITSELF = classes()
            .that(describe("are public API", (JavaClass type) -> isPublicApi(type)))
            .should(satisfy(
                    "show no kapi or internal type",
                    type -> shownBy(type).noneMatch(shown -> isIn(shown, "kapi") || isIn(shown, "internal"))));

    @ArchTest
    static final ArchRule DOORS_SHOW_NOTHING_INTERNAL = classes()
            .that()
            .resideInAPackage("..kapi..")
            .and()
            .arePublic()
            .should(satisfy(
                    "show no internal type", type -> shownBy(type).noneMatch(shown -> isIn(shown, "internal"))));

    @ArchTest
    static void doorsHoldOnlyWhatAnotherModuleNeeds(JavaClasses product) {
        List<JavaClass> doors = product.stream()
                .filter(type -> isIn(type, "kapi") && type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();
        Set<JavaClass> needed = new HashSet<>();
        Deque<JavaClass> reached = doors.stream()
                .filter(door -> door.getDirectDependenciesToSelf().stream()
                        .anyMatch(use -> !module(use.getOriginClass()).equals(module(door))))
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!reached.isEmpty()) {
            JavaClass type = reached.pop();
            if (isIn(type, "kapi") && needed.add(type)) {
                shownBy(type).forEach(reached::push);
                type.getEnclosingClass().ifPresent(reached::push);
            }
        }
        assertThat(doors)
                .isNotEmpty()
                .filteredOn(door -> door.isTopLevelClass() && !needed.contains(door))
                .isEmpty();
    }

    /**
     * A public package holds both ends of its module: entry points such as {@code Cluster}, which build on the module's
     * insides, and the values that those insides pass around. So each entry point counts as a package of its own.
     */
    @ArchTest
    static final ArchRule NO_PACKAGE_CYCLES = slices().assignedFrom(new SliceAssignment() {
                @Override
                public SliceIdentifier getIdentifierOf(JavaClass type) {
                    if (module(type).isEmpty()) {
                        return SliceIdentifier.ignore();
                    }
                    JavaClass outermost = outermost(type);
                    return SliceIdentifier.of(isEntryPoint(outermost) ? outermost.getName() : type.getPackageName());
                }

                @Override
                public String getDescription() {
                    return "packages and entry points";
                }
            })
            .should()
            .beFreeOfCycles();

    @ArchTest
    static final ArchRule THE_HARNESS_IS_ITS_PIPELINE = classes()
            .that()
            .resideInAPackage("io.ibemu.harness.internal..")
            .should(satisfy("belong to a stage of " + PIPELINE, type -> stage(type) >= 0));

    @ArchTest
    static final ArchRule NO_STAGE_KNOWS_A_LATER_ONE = noClasses()
            .that()
            .resideInAPackage("io.ibemu.harness.internal..")
            .should(use("a later stage", (user, used) -> stage(used) > stage(user)));

    @ArchTest
    static final ArchRule THE_CLUSTER_GETS_TYPED_VALUES = noClasses()
            .that()
            .resideInAPackage("io.ibemu.harness.internal.cluster..")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("io.ibemu.harness.internal.input.scenario");

    @ArchTest
    static final ArchRule ONLY_THE_COMMAND_LINE_PRINTS = noClasses()
            .that()
            .resideOutsideOfPackages("io.ibemu.harness", "io.ibemu.harness.internal.cli..")
            .should()
            .dependOnClassesThat()
            .haveNameMatching("picocli\\..*|java\\.io\\.(PrintWriter|PrintStream|Console)");

    @ArchTest
    static final ArchRule THE_WIRE_OWNS_CREDITS = noClasses()
            .that()
            .resideOutsideOfPackage("io.ibemu.core..")
            .should()
            .accessField(Packet.class, "creditor")
            .because("a device frees a buffer through its port");

    @ArchTest
    static final ArchRule NO_WIDE_CONSTRUCTORS = constructors()
            .that()
            .areDeclaredInClassesThat()
            .resideInAnyPackage("..kapi..", "..internal..")
            .should(ArchConditions.be(describe(
                    "at most seven parameters wide",
                    (JavaConstructor constructor) -> constructor.getParameters().size() <= 7)))
            .because("a long row of arguments hides which is which; group or name them");

    @ArchTest
    static final ArchRule NO_MUTABLE_STATICS =
            fields().that().areStatic().should().beFinal().because("runs share a process; keep state in an object");

    @ArchTest
    static final ArchRule NO_NATIVE_METHODS = noMethods().should().haveModifier(JavaModifier.NATIVE);

    @ArchTest
    static final ArchRule NO_NATIVE_LIBRARIES =
            noClasses().should().accessTargetWhere(named("java.lang.(System|Runtime).load.*"));

    @ArchTest
    static final ArchRule ONLY_MAIN_OWNS_THE_PROCESS = noClasses()
            .that()
            .doNotBelongToAnyOf(Main.class)
            .should()
            .accessTargetWhere(named("java.lang.System.(out|err|exit.*)", "java.lang.Runtime.(exit|halt).*"))
            .because("commands write to their Terminal and return an exit code");

    @ArchTest
    static final ArchRule RUNS_REPEAT_EXACTLY = noClasses()
            .that()
            .resideOutsideOfPackages("..live..", "..cli..", "..serve..", "..soak..", "..sweep..")
            .should()
            .accessTargetWhere(named(
                    "java.lang.System.(nanoTime|currentTimeMillis).*",
                    "java.time.\\w+.(now|system).*",
                    "org.agrona.concurrent.System\\w+Clock.*",
                    "java.util.(Date|Random|SplittableRandom).<init>\\(\\)",
                    "java.lang.(Strict)?Math.random.*",
                    ".*(ThreadLocalRandom|SecureRandom).*"))
            .because("a seed must repeat a run; use the kernel's clock and a seeded stream");

    private static DescribedPredicate<JavaAccess<?>> named(String... patterns) {
        Pattern any = Pattern.compile(String.join("|", patterns));
        return describe(
                any.pattern(),
                access -> any.matcher(access.getTarget().getFullName()).matches());
    }

    /** Empty for what is not ibemu's. */
    private static String module(JavaClass type) {
        return type.getName().startsWith("io.ibemu.") ? type.getPackageName().split("\\.", -1)[2] : "";
    }

    private static boolean isIn(JavaClass type, String kindOfPackage) {
        return (type.getPackageName() + ".").startsWith("io.ibemu." + module(type) + "." + kindOfPackage + ".");
    }

    private static boolean isPublicApi(JavaClass type) {
        return !isIn(type, "kapi")
                && !isIn(type, "internal")
                && type.getModifiers().contains(JavaModifier.PUBLIC);
    }

    private static boolean isEntryPoint(JavaClass type) {
        return isPublicApi(type)
                && type.getPackage().getClasses().stream()
                        .filter(part -> outermost(part).equals(type))
                        .flatMap(part -> part.getDirectDependenciesFromSelf().stream())
                        .map(Dependency::getTargetClass)
                        .anyMatch(used ->
                                module(used).equals(module(type)) && (isIn(used, "kapi") || isIn(used, "internal")));
    }

    private static JavaClass outermost(JavaClass type) {
        return type.getEnclosingClass().map(ArchitectureTest::outermost).orElse(type);
    }

    /** The place in the pipeline, or -1. */
    private static int stage(JavaClass type) {
        String[] parts = type.getPackageName().split("\\.", -1);
        return type.getName().startsWith("io.ibemu.harness.internal.") && parts.length > 4
                ? PIPELINE.indexOf(parts[4])
                : -1;
    }

    /** The types that a caller meets: supertypes, and those in the signatures of public and protected members. */
    private static Stream<JavaClass> shownBy(JavaClass type) {
        return Stream.concat(
                Stream.concat(type.getRawSuperclass().stream(), type.getRawInterfaces().stream()),
                type.getMembers().stream()
                        .filter(member -> !Collections.disjoint(
                                member.getModifiers(), Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED)))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream()));
    }

    private static ArchCondition<JavaClass> satisfy(String what, Predicate<JavaClass> test) {
        return ArchCondition.from(describe(what, test));
    }

    private static ArchCondition<JavaClass> use(String what, BiPredicate<JavaClass, JavaClass> userAndUsed) {
        return new ArchCondition<>("use " + what) {
            @Override
            public void check(JavaClass user, ConditionEvents events) {
                for (Dependency use : user.getDirectDependenciesFromSelf()) {
                    events.add(new SimpleConditionEvent(
                            use,
                            userAndUsed.test(user, use.getTargetClass().getBaseComponentType()),
                            use.getDescription()));
                }
            }
        };
    }
}
