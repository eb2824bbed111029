// What weather.c says of one kind of particle.
uniform vec4 settings[6];
#define center settings[0].xyz
#define radius settings[0].w
#define center_in_cube settings[1].xyz
#define time settings[1].w
#define particle_color settings[2]
#define velocity settings[3].xyz
#define preset int(settings[3].w)
#define usual_size settings[4].x
#define sway settings[4].y
#define pace settings[4].z
#define seed int(settings[5].x)
#define lowest settings[5].y

// The same as ens_ambient_preset.
const int MOTES = 0, BUBBLES = 1, RAIN = 2, SNOW = 3, DUST = 4, LEAVES = 5;
