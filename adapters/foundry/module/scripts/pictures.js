// Tells the daemon which pictures make up a scene, and fetches them for it. Its console draws the map with them.

import { generation, keyOf, untyped } from "./common.js";
import { number } from "./records.js";

/** @import { Relay } from "./relay.js" */

const SOURCE_LIMIT = 2000;
const SPRITE_LIMIT = 2000;
const PICTURE_LIMIT = 8 * 2 ** 20;
const VIDEO = /\.(webm|mp4|m4v|ogv)(\?|$)/i;

/** @param {Relay} relay */
export function relayPictures(relay) {
  relay.on("scenery", ({ id, scene }) => relay.send({ type: "scenery", id, ...sceneryOf(game.scenes.get(scene)) }));
  relay.on("picture", async ({ id, source, side }) => {
    const data = await shrunk(source, side).catch(() => null);
    relay.send({ type: "picture", id, data: data && data.length <= PICTURE_LIMIT ? data : new Uint8Array() });
  });
}

/** @param {unknown} source */
function isUsable(source) {
  return typeof source === "string" && source.length > 0 && source.length <= SOURCE_LIMIT;
}

/** Of a scene with levels, the one that it opens on. @param {Scene.Stored | undefined} scene */
function sceneryOf(scene) {
  if (!scene) return { sprites: [], portraits: {} };
  const level = generation() >= 14 ? untyped(scene).initialLevel : null;
  const { sceneX: x, sceneY: y, sceneWidth: width, sceneHeight: height } = scene.dimensions;
  const source = generation() >= 14 ? level?.background.src : scene.background.src;
  const floor = number(level?.elevation.bottom);
  const tiles = scene.tiles.contents
    .map((tile) => untyped(tile._source))
    .filter((tile) => !tile.hidden && tile.elevation <= floor)
    .filter((tile) => !level || !tile.levels.length || tile.levels.includes(level.id))
    .sort((a, b) => a.elevation - b.elevation || a.sort - b.sort);
  const sprites = [{ source, x, y, width, height }, ...tiles.map(tileSprite)];
  const portraits = scene.tokens.contents.map((token) => [keyOf(token), token._source.texture.src]);
  return {
    sprites: sprites.filter((sprite) => isUsable(sprite.source)).slice(0, SPRITE_LIMIT),
    portraits: Object.fromEntries(portraits.filter(([, each]) => isUsable(each))),
  };
}

/** Up to v13 a tile's place is its corner, and it turns about its middle. From v14 both are its anchor. @param {any} tile */
function tileSprite({ x, y, width, height, rotation, texture }) {
  const anchored = generation() >= 14;
  return {
    source: texture.src,
    x: number(anchored ? x : x + width / 2),
    y: number(anchored ? y : y + height / 2),
    width: number(width * texture.scaleX),
    height: number(height * texture.scaleY),
    anchor_x: anchored ? number(texture.anchorX, 0.5) : 0.5,
    anchor_y: anchored ? number(texture.anchorY, 0.5) : 0.5,
    rotation: number(rotation),
  };
}

/** A picture, or a video at its first frame, with its size. @param {string} source @returns {Promise<[CanvasImageSource, number, number]>} */
function loaded(source) {
  return new Promise((resolve, onerror) => {
    const shared = { crossOrigin: "anonymous", onerror };
    if (VIDEO.test(source)) {
      const video = Object.assign(document.createElement("video"), shared, { muted: true, preload: "auto" });
      video.onloadeddata = () => resolve([video, video.videoWidth, video.videoHeight]);
      video.src = source;
    } else {
      const image = Object.assign(new Image(), shared);
      image.onload = () => resolve([image, image.naturalWidth, image.naturalHeight]);
      image.src = source;
    }
  });
}

/** @param {string} source @param {number} side The most pixels along a side. */
async function shrunk(source, side) {
  const [picture, width, height] = await loaded(source);
  const scale = Math.min(1, side / Math.max(width, height));
  const sheet = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const pen = sheet.getContext("2d");
  if (!pen) return null;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, sheet.width, sheet.height);
  return new Uint8Array(await (await sheet.convertToBlob({ type: "image/webp", quality: 0.85 })).arrayBuffer());
}
