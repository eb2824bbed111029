/* Every colour of the kit, as sRGB 0xRRGGBB. */
#ifndef STARTER_PALETTE_H
#define STARTER_PALETTE_H

typedef int colour;

enum {
    WHITE = 0xFBF5E8,
    PLASTER = 0xF5E3C3,
    OCHRE = 0xF2B84F,
    CORAL = 0xE5806A,
    RED = 0xD04A3C,
    BLUE = 0x7DB3CC,
    TEAL = 0x358F8C,
    NAVY = 0x34496E,

    TILE = 0xD5643E,
    SLATE = 0x5E7191,
    PLANK = 0xD6A56C,
    WOOD = 0xB57C4B,
    TIMBER = 0x744C35,
    ROPE = 0x8F7455,
    IRON = 0x424652,
    GLASS = 0x44688F,

    PAVING = 0xDFCDAE,
    STONE = 0xBDB09E,
    COBBLE = 0x9C9088,
    ROCK = 0xA0968F,
    WEED = 0x6F7A66,
    SAND = 0xF0D9A0,
    GRASS = 0x8DB955,
    LEAF = 0x66A64A,
    PINE = 0x3D8460,
    AUTUMN = 0xEC9A3A,

    /* These two give off light. */
    LAMPLIGHT = 0xFFD584,
    CLOUD = 0xC4C2C0
};

#endif
