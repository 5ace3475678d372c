/* 768 KiB of the chip's flash and 64 KiB of its RAM. The model starts at an erase sector, so it
   can be replaced alone. The stack lies lowest, so an overflow faults and overwrites nothing. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 128K
  MODEL : ORIGIN = 0x08020000, LENGTH = 640K
  STACK : ORIGIN = 0x20000000, LENGTH = 8K
  RAM   : ORIGIN = 0x20002000, LENGTH = 56K
}
