// SHAPE(name, destination, first source, second source, rules). The first source is vs2, and the second vs1 unless it
// is a scalar. Each has a Width, and the rules are ShapeRules.

// Element by element.
SHAPE(Plain, Same, Same, Same, Elementwise)
SHAPE(Filling, Same, Absent, Same, Elementwise)
SHAPE(Widening, Double, Same, Same, Elementwise)
SHAPE(WideFirst, Double, Double, Same, Elementwise)
SHAPE(Narrowing, Same, Double, Same, Elementwise)
SHAPE(Extending2, Same, Half, Absent, Elementwise)
SHAPE(Extending4, Same, Quarter, Absent, Elementwise)
SHAPE(Extending8, Same, Eighth, Absent, Elementwise)
SHAPE(Comparing, Bit, Same, Same, Elementwise)

SHAPE(Reducing, One, Same, One, NeverResumes)
SHAPE(ReducingWide, OneDouble, Same, OneDouble, NeverResumes)

SHAPE(MaskLogic, Bit, Bit, Bit, 0)
SHAPE(MaskToScalar, Absent, Bit, Absent, NeverResumes)
SHAPE(MaskScan, Bit, Bit, Absent, NeverResumes | NeverOverlaps)
SHAPE(Counting, Same, Bit, Absent, NeverResumes | NeverOverlaps)
SHAPE(Numbering, Same, Absent, Absent, 0)

SHAPE(ToScalar, Absent, One, Absent, 0)
SHAPE(FromScalar, One, Absent, Same, 0)
SHAPE(WholeMove, Whole, Whole, Absent, 0)
SHAPE(SlideUp, Same, Same, Absent, NeverOverlaps)
SHAPE(SlideDown, Same, Same, Absent, 0)
SHAPE(SlideOneUp, Same, Same, Same, NeverOverlaps)
SHAPE(SlideOneDown, Same, Same, Same, 0)
SHAPE(Gathering, Same, Same, Same, NeverOverlaps)
SHAPE(GatheringBy16, Same, Same, Sixteen, NeverOverlaps)
SHAPE(Compressing, Same, Same, Bit, NeverResumes | NeverOverlaps)

// Cryptography, on groups of four elements.
SHAPE(Quartets, Same, Same, Same, 0)
SHAPE(QuartetsWithOneKey, Same, One, Absent, NeverOverlaps)

// The "destination" of a store is what it stores.
SHAPE(Contiguous, Encoded, Absent, Absent, Accesses)
SHAPE(UpToFault, Encoded, Absent, Absent, Accesses)
SHAPE(Strided, Encoded, Absent, Absent, Accesses)
SHAPE(Indexed, Same, Encoded, Absent, Accesses)
SHAPE(WholeAccess, Whole, Absent, Absent, Accesses)
SHAPE(MaskAccess, Bit, Absent, Absent, Accesses)
