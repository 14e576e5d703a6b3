/* For a transformed value on the stack: tuned parts load several of its words at once. */
#if defined(__AVR__)
#define ALIGNED
#elif defined(__arm__)
#define ALIGNED _Alignas(8)
#else
#define ALIGNED _Alignas(32)
#endif
