/* Work in one OpenACC queue depends on one of these. Queues that share an element merely run in order. */
__attribute__((weak)) char porter_queues[64];
#define PORTER_QUEUE(number) ((number) & 63)
