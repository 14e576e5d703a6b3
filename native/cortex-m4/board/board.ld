/* QEMU's mps2-an386. Named regions keep an empty .data from pulling .bss into flash. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}
ENTRY(ringlab_reset)
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) } > FLASH
  .rodata : { *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .init_array : {
    PROVIDE(ringlab_constructors = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    PROVIDE(ringlab_constructors_end = .);
  } > FLASH
  /* QEMU loads .data in place and clears .bss, so the harness copies nothing. */
  .data : { *(.data*) } > RAM
  .bss : { *(.bss*) *(COMMON) } > RAM
  ringlab_stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
