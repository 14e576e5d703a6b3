/* `ram` is given on the command line. Constants follow the vector table in one section. */
MEMORY {
  FLASH (rx) : ORIGIN = 0, LENGTH = 1M
  RAM (rwx) : ORIGIN = ram, LENGTH = 256K
}
ENTRY(reset)
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.rodata.pointers) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
  data_load = LOADADDR(.data);
  .bss : { *(.bss*) *(COMMON) end = .; } > RAM
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
