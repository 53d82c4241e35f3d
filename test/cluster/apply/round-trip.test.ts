import { useCluster } from '../../support/cluster';
import { expectTripsToSettle } from '../../support/conformance';

const cluster = useCluster({ controllers: true });

test('ten bundled objects are created and edited, and settle as written', () => expectTripsToSettle(cluster, 10, 10));
