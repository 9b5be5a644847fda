package gcstress;

/** One mutable graph that all threads share. A vertex's monitor guards its edges and cluster. */
final class Graph extends Runner {
    private static final int EDGES = 4, STEPS = 2, ENTRIES_PER_VERTEX = 2;
    private static final int LEAST_MEMBERS = 2, MEMBER_COUNTS = 13, MEAN_MEMBERS = 8;
    private static final long VERTEX_BYTES =
            Logical.shape(EDGES + 1, Logical.WORD_BYTES)
                    + MEAN_MEMBERS * Logical.shape(3, Logical.WORD_BYTES)
                    + ENTRIES_PER_VERTEX * Logical.shape(2, 0);

    private static final class Vertex {
        final long id;
        final Vertex[] edges = new Vertex[EDGES];
        Member cluster;

        Vertex(long id) {
            this.id = id;
        }
    }

    private static final class Member {
        final Vertex owner;
        final long label;
        Member next, previous;

        Member(Vertex owner, long label, Member previous) {
            this.owner = owner;
            this.label = label;
            this.previous = previous;
        }
    }

    private static final class Entry {
        final Vertex vertex;
        Entry next;

        Entry(Vertex vertex) {
            this.vertex = vertex;
        }
    }

    private final Runner[] all;
    private final int index;
    private final long vertexCount;
    private Ring<Vertex> vertices;
    /** Every thread's vertices, kept here so that no thread reads another's busy fields. */
    private Object[] shards;

    private Entry oldest, newest;
    Member peak;

    Graph(Work work, Runner[] all, int index) {
        this.all = all;
        this.index = index;
        vertexCount = Ring.lengthFor(work.liveShare(), VERTEX_BYTES);
    }

    @SuppressWarnings("unchecked") // only iterate() fills the shards
    private Vertex randomVertex() {
        Ring<Vertex> shard = (Ring<Vertex>) shards[(int) randomBelow(shards.length)];
        return shard.get(randomBelow(vertexCount));
    }

    private Member newCluster(Vertex owner) {
        long members = LEAST_MEMBERS + owner.id % MEMBER_COUNTS;
        Member first = new Member(owner, nextRandom(), null), last = first;
        for (long i = 1; i < members; i++) {
            last.next = new Member(owner, nextRandom(), last);
            last = last.next;
        }
        objects += members;
        last.next = first;
        first.previous = last;
        return first;
    }

    private static long hash(Member first) {
        long hash = first.owner.id;
        Member member = first;
        do {
            hash = added(hash, member.label);
            member = member.next;
        } while (member != first);
        return hash;
    }

    private void addEntry(Vertex vertex) {
        Entry entry = new Entry(vertex);
        if (newest == null) {
            oldest = entry;
        } else {
            newest.next = entry;
        }
        newest = entry;
        objects++;
    }

    private Vertex dropEntry() {
        Entry entry = oldest;
        oldest = entry.next;
        entry.next = null;
        return entry.vertex;
    }

    private Vertex walk(Vertex from) {
        Vertex vertex = from;
        for (int step = 0; step < STEPS; step++) {
            int edge = (int) randomBelow(EDGES);
            synchronized (vertex) {
                vertex = vertex.edges[edge];
            }
        }
        return vertex;
    }

    @Override
    void iterate(long iterations) {
        if (shards == null) {
            shards = new Object[all.length];
            for (int i = 0; i < all.length; i++) {
                shards[i] = ((Graph) all[i]).vertices;
            }
        }
        for (long i = 0; i < iterations; i++) {
            Vertex vertex = randomVertex();
            addEntry(vertex);
            Member fresh = newCluster(vertex), dead;
            Vertex start = dropEntry();
            note(start.id);
            Vertex end = walk(start);
            int edge = (int) randomBelow(EDGES);
            synchronized (vertex) {
                dead = vertex.cluster;
                vertex.cluster = fresh;
                vertex.edges[edge] = end;
            }
            unordered += hash(dead);
        }
    }

    @Override
    void begin() {
        vertices = new Ring<>(this, vertexCount);
        for (long i = 0; i < vertexCount; i++) {
            Vertex vertex = new Vertex(index * vertexCount + i);
            vertices.set(i, vertex);
            vertex.cluster = newCluster(vertex);
            for (int entry = 0; entry < ENTRIES_PER_VERTEX; entry++) {
                addEntry(vertex);
            }
        }
        objects += vertexCount;
        for (long i = 0; i < vertexCount * EDGES; i++) {
            vertices.get(i / EDGES).edges[(int) (i % EDGES)] = vertices.get(randomBelow(vertexCount));
        }
    }

    @Override
    void finish() {
        for (long i = 0; i < vertexCount; i++) {
            unordered += hash(vertices.get(i).cluster);
        }
        for (Entry entry = oldest; entry != null; entry = entry.next) {
            note(entry.vertex.id);
        }
    }

    @Override
    void holdPeak() {
        peak = newCluster(vertices.get(0));
    }
}
