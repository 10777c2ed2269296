package io.ibemu.harness.internal.studies.fit;

import java.util.List;
import java.util.stream.DoubleStream;
import org.hipparchus.exception.MathIllegalStateException;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LeastSquaresBuilder;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LevenbergMarquardtOptimizer;
import org.hipparchus.optim.nonlinear.vector.leastsquares.ValueAndJacobianFunction;
import org.hipparchus.util.Pair;

/**
 * How far a prediction is from the measurements, and the search for its least. A small lag counts by its square and a large one by
 * its size, so that a dip which the model lacks does not drag the other sizes off.
 */
final class Loss {
    /** The lag at which the one turns into the other: about the noise of a benchmark. */
    private static final double KNEE = 0.015;

    private Loss() {}

    /** Lags, and their slopes by each coordinate. */
    interface Model {
        RealVector lags(RealVector at);

        List<RealVector> slopes(RealVector at);

        RealVector bounded(RealVector at);
    }

    static double of(RealVector lags) {
        return DoubleStream.of(lags.toArray())
                .map(lag -> Math.sqrt(KNEE * KNEE + lag * lag) - KNEE)
                .sum();
    }

    /** The best place that Levenberg and Marquardt's method finds, until the loss stops falling or the trials are spent. */
    static RealVector minimise(Model model, RealVector start, int trials) {
        if (start.getDimension() == 0) {
            return start;
        }
        Softened softened = new Softened(model, start);
        try {
            new LevenbergMarquardtOptimizer()
                    .withCostRelativeTolerance(0.005)
                    .withParameterRelativeTolerance(1e-4)
                    .optimize(new LeastSquaresBuilder()
                            .model(softened)
                            .lazyEvaluation(true)
                            .parameterValidator(model::bounded)
                            .start(start)
                            .target(new double[model.lags(start).getDimension()])
                            .maxEvaluations(trials)
                            .maxIterations(trials)
                            .build());
        } catch (MathIllegalStateException spent) {
            // The optimiser throws when it is out of trials, and the best place so far stands.
        }
        return softened.best;
    }

    /** Residuals whose squares sum to the loss. */
    private static final class Softened implements ValueAndJacobianFunction {
        private final Model model;
        private RealVector best;

        Softened(Model model, RealVector start) {
            this.model = model;
            best = start;
        }

        @Override
        public RealVector computeValue(double[] point) {
            RealVector at = new ArrayRealVector(point);
            RealVector lags = model.lags(at);
            best = of(lags) < of(model.lags(best)) ? at : best;
            return lags.map(lag -> lag * weight(lag));
        }

        /** The weights count as fixed, as in reweighted least squares: their own slopes would double each step from afar. */
        @Override
        public RealMatrix computeJacobian(double[] point) {
            RealVector at = new ArrayRealVector(point);
            RealVector weights = model.lags(at).map(Softened::weight);
            return MatrixUtils.createRealMatrix(model.slopes(at).stream()
                            .map(slope -> slope.ebeMultiply(weights).toArray())
                            .toArray(double[][]::new))
                    .transpose();
        }

        @Override
        public Pair<RealVector, RealMatrix> value(RealVector point) {
            return new Pair<>(computeValue(point.toArray()), computeJacobian(point.toArray()));
        }

        private static double weight(double lag) {
            return 1 / Math.sqrt(Math.sqrt(KNEE * KNEE + lag * lag) + KNEE);
        }
    }
}
