// Every advertised feature: FEATURE(name in /proc/cpuinfo, first level, cpuid word, bit, Zydis's ISA sets...).

FEATURE("fpu", Baseline, BasicEdx, 0, ISA(X87))
FEATURE("tsc", Baseline, BasicEdx, 4, ISA(PENTIUMREAL), ISA(RDPMC))
FEATURE("cx8", Baseline, BasicEdx, 8, ISA(PENTIUMREAL))
FEATURE("cmov", Baseline, BasicEdx, 15, ISA(CMOV), ISA(FCMOV), ISA(FCOMI))
FEATURE("clflush", Baseline, BasicEdx, 19, ISA(CLFSH))
FEATURE("mmx", Baseline, BasicEdx, 23, ISA(PENTIUMMMX))
FEATURE("fxsr", Baseline, BasicEdx, 24, ISA(FXSAVE), ISA(FXSAVE64))
FEATURE("sse", Baseline, BasicEdx, 25, ISA(SSE), ISA(SSEMXCSR), ISA(SSE_PREFETCH))
FEATURE("sse2", Baseline, BasicEdx, 26, ISA(SSE2), ISA(SSE2MMX), ISA(PAUSE))
FEATURE("syscall", Baseline, ExtendedEdx, 11)
FEATURE("nx", Baseline, ExtendedEdx, 20)
FEATURE("rdtscp", Baseline, ExtendedEdx, 27, ISA(RDTSCP))
FEATURE("lm", Baseline, ExtendedEdx, 29, ISA(I86), ISA(I186), ISA(I286REAL), ISA(I286PROTECTED), ISA(I386), ISA(I486),
        ISA(I486REAL), ISA(PPRO), ISA(FAT_NOP), ISA(PREFETCH_NOP), ISA(LONGMODE))

FEATURE("pni", V2, BasicEcx, 0, ISA(SSE3), ISA(SSE3X87))
FEATURE("ssse3", V2, BasicEcx, 9, ISA(SSSE3), ISA(SSSE3MMX))
FEATURE("cx16", V2, BasicEcx, 13, ISA(CMPXCHG16B))
FEATURE("sse4_1", V2, BasicEcx, 19, ISA(SSE4))
FEATURE("sse4_2", V2, BasicEcx, 20, ISA(SSE42))
FEATURE("popcnt", V2, BasicEcx, 23, ISA(POPCNT))
FEATURE("lahf_lm", V2, ExtendedEcx, 0, ISA(LAHF))

FEATURE("fma", V3, BasicEcx, 12, ISA(FMA))
FEATURE("movbe", V3, BasicEcx, 22, ISA(MOVBE))
FEATURE("xsave", V3, BasicEcx, 26, ISA(XSAVE))
FEATURE("", V3, BasicEcx, 27)  // OSXSAVE, which Linux does not list.
FEATURE("avx", V3, BasicEcx, 28, ISA(AVX))
FEATURE("f16c", V3, BasicEcx, 29, ISA(F16C))
FEATURE("abm", V3, ExtendedEcx, 5, ISA(LZCNT))
FEATURE("bmi1", V3, StructuredEbx, 3, ISA(BMI1))
FEATURE("avx2", V3, StructuredEbx, 5, ISA(AVX2), ISA(AVX2GATHER))
FEATURE("bmi2", V3, StructuredEbx, 8, ISA(BMI2))

FEATURE("fsgsbase", Max, StructuredEbx, 0, ISA(RDWRFSGS))
FEATURE("pclmulqdq", Max, BasicEcx, 1, ISA(PCLMULQDQ))
FEATURE("aes", Max, BasicEcx, 25, ISA(AES), ISA(AVXAES))
