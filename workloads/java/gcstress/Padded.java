package gcstress;

/**
 * The base of every object that a mutator writes often. A moving collector packs objects of
 * different threads side by side, so each starts with two cache lines that nobody writes.
 */
abstract class Padded {
    int gap; // or a subclass's field would be laid out just after the header
    long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15;
}
